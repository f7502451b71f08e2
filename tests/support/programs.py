"""Programs that some tests need, and the project's own files."""

import os
import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


def program(name):
    """Its path. Without it the test is skipped, except in CI."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")
    return path
