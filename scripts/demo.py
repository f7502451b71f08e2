"""Runs `mcpds diff main..HEAD` on the example, in a scratch repository."""

import shutil
import subprocess
import sys
import tempfile

from environment import PROGRAMS, ROOT, prepare

SETTINGS = ("user.name=Demo", "user.email=demo@example.org", "commit.gpgsign=false", "core.hooksPath=none")


def main() -> int:
    prepare()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:

        def git(*arguments: str) -> None:
            options = [word for setting in SETTINGS for word in ("-c", setting)]
            subprocess.run(["git", *options, *arguments], cwd=folder, check=True, capture_output=True)

        git("init")
        for branch, revision in (("main", "before"), ("next", "after")):
            git("checkout", "-b", branch)
            shutil.copy(ROOT / "examples" / revision / "mcp.yaml", folder)
            git("add", "mcp.yaml")
            git("commit", "--message", f"The spec, {revision}")
        print("$ mcpds diff main..HEAD", flush=True)
        status = subprocess.call([PROGRAMS / "mcpds", "diff", "main..HEAD"], cwd=folder)
    # The example breaks on purpose, which the command reports by exiting 1.
    return 0 if status == 1 else 1


if __name__ == "__main__":
    sys.exit(main())
