"""The checkout's own virtual environment, made on first use. Needs nothing but Python."""

import compileall
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def prepare(extra: str = "") -> None:
    """Install the checkout, with an extra, unless that was done for this very pyproject.toml."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("mcpds needs Python 3.11 or newer.")
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:12]
    stamp = PROGRAMS.parent / f"installed-{extra}-{digest}"
    if stamp.exists():
        return
    print("Setting up .venv ...", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(PROGRAMS.parent, with_pip=True)
    target = f"{ROOT}[{extra}]" if extra else str(ROOT)
    install = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*install, "--editable", target]):
        sys.exit("pip could not install mcpds; its message is above.")
    # An editable install is not compiled, and Python may be told not to keep bytecode.
    compileall.compile_dir(ROOT / "src", quiet=1)
    stamp.touch()
