"""Installs the package as users do, outside the checkout, and runs it."""

import subprocess
import sys
import venv
import zipfile

import pytest

from support.programs import PROJECT

pytestmark = pytest.mark.installs


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the sdist, so that both are shown to be complete."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, PROJECT], check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_works_alone_and_says_how_to_get_the_extra(wheel, tmp_path, repo):
    assert {"mcpds/py.typed", "mcpds/rules/input.yaml"} <= set(zipfile.ZipFile(wheel).namelist())
    programs = tmp_path / "environment" / "bin"
    venv.create(programs.parent, with_pip=True)
    subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", wheel], check=True)
    repo.commit({"mcp.yaml": (PROJECT / "examples/before/mcp.yaml").read_bytes()})
    repo.git("switch", "--create", "next")
    repo.commit({"mcp.yaml": (PROJECT / "examples/after/mcp.yaml").read_bytes()})

    for arguments, status, expected in (
        (["diff", "main..HEAD"], 1, "This needs version 2.0.0"),
        (["diff", "main..HEAD", "--format", "html"], 1, "</html>"),
        (["rules"], 0, "tool-renamed"),
        (["snapshot", "--", "true"], 2, "[live]"),
    ):
        command = [programs / "mcpds", *arguments]
        done = subprocess.run(command, cwd=repo.path, capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == status, done.stderr
        assert expected in done.stdout + done.stderr
