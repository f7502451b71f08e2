import pytest

from support.github import GitHub
from support.runner import Runner
from support.specs import spec, tool


@pytest.fixture
def github():
    with GitHub() as server:
        yield server


@pytest.fixture
def runner(repo, github):
    """Its origin has the tools `search` and `lend` on main, and is on a new branch `feature`."""
    repo.commit(
        {"mcp.yaml": spec(tool("search", {"limit": {"type": "integer", "maximum": 100}}), tool("lend"))}
    )
    repo.git("switch", "--create", "feature")
    return Runner(repo, github)
