import json
import subprocess
import sys

import pytest

import mcpds
from support.gate import branch_off, broken, library


def test_the_api_gives_the_report_that_the_command_prints(repo):
    branch_off(repo, {"mcp.yaml": library()})
    repo.commit({"mcp.yaml": broken("2.0.0")})
    for command, exit_code in (("diff", 1), ("check", 0)):
        report = getattr(mcpds, command)("main..HEAD", specs=[repo.path / "mcp.yaml"], cwd=repo.path)
        assert (report.verdict, report.exit_code) == ("breaking", exit_code)
        assert mcpds.format_report(report) == repo.mcpds(command, "main..HEAD").stdout
        assert json.loads(json.dumps(mcpds.to_json(report))) == repo.report(command, "main..HEAD")[1]


def test_paths_are_accepted(folder):
    old, new = folder.write("old.json", library()), folder.write("new.yaml", broken())
    (change,) = mcpds.diff(old, new, fail_on="never").specs[0].changes
    assert isinstance(change, mcpds.Change)
    assert change.subject == mcpds.Subject("tool", "lend")
    assert mcpds.validate(old, new).exit_code == 0
    with pytest.raises(mcpds.McpdsError, match="no file"):
        mcpds.diff(old, folder.path / "none.json", cwd=folder.path)


def test_every_public_name_exists_and_none_is_imported_early():
    assert all(hasattr(mcpds, name) for name in mcpds.__all__)
    script = "import sys, mcpds; print([name for name in sys.modules if name.startswith('mcpds.')])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
