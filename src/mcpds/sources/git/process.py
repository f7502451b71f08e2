"""Running the `git` executable."""

import os
import re
import subprocess
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from mcpds.errors import McpdsError

LOCATING_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
)


def run_git(root: Path, *arguments: str, env: Mapping[str, str] | None = None) -> str:
    """What a git command prints, less its last line end. Raises McpdsError if it fails."""
    return Git(root, {**os.environ, **(env or {})}).run(*arguments)


class Git:
    """The executable, as run in one folder with one environment."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self.folder = folder
        self.environment = environment
        self._reader: subprocess.Popen[bytes] | None = None

    def run(self, *arguments: str) -> str:
        status, output, errors = self._finish(arguments)
        if status:
            raise _failure(arguments, errors)
        return output

    def ask(self, *arguments: str) -> str | None:
        """For commands that say "no" with exit status 1."""
        status, output, errors = self._finish(arguments)
        if status not in (0, 1):
            raise _failure(arguments, errors)
        return None if status else output

    def read_object(self, name: str) -> tuple[str, bytes] | None:
        """An object's id and content, from one long-lived process. A partial clone fetches it if need be."""
        if self._reader is None:
            self._reader = self._start(["cat-file", "--batch"], subprocess.PIPE, subprocess.DEVNULL)
            weakref.finalize(self, _stop, self._reader)
        requests, answers = self._reader.stdin, self._reader.stdout
        assert requests
        assert answers
        with suppress(BrokenPipeError):
            requests.write(f"{name}\n".encode())
            requests.flush()
        match answers.readline().split():
            case [object_id, _, size]:
                return object_id.decode(), answers.read(int(size) + 1)[:-1]
            case []:  # A failed fetch ends the process.
                self._reader = None
        return None

    def _finish(self, arguments: Sequence[str]) -> tuple[int, str, str]:
        with self._start(arguments, subprocess.DEVNULL, subprocess.PIPE) as process:
            output, errors = process.communicate()
        return process.returncode, os.fsdecode(output).removesuffix("\n"), errors.decode(errors="replace")

    def _start(self, arguments: Sequence[str], stdin: int, stderr: int) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                ["git", *arguments],
                cwd=self.folder,
                env={**self.environment, "LC_ALL": "C"},
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        except OSError as error:
            raise McpdsError(
                f"Reading the repository at {self.folder} takes the git executable, which could not be run "
                f"({error.strerror}). Install git, or put it on the PATH."
            ) from error


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.communicate()


def _failure(arguments: Sequence[str], errors: str) -> McpdsError:
    without_credentials = re.sub(r"://[^/\s]*@", "://", errors)
    return McpdsError(f"git {arguments[0]} failed: {without_credentials.strip().removeprefix('fatal: ')}")
