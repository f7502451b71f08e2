"""Git-aware diff and breaking-change checker for MCP server contracts.

    import mcpds

    report = mcpds.diff("main..HEAD")
    print(mcpds.format_report(report, "markdown"))

Each name is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mcpds.errors import McpdsError as McpdsError
    from mcpds.pipeline.check import check as check
    from mcpds.pipeline.diff import diff as diff
    from mcpds.pipeline.validate import validate as validate
    from mcpds.render.json_report import to_json as to_json
    from mcpds.report import Change as Change
    from mcpds.report import ChangeImpact as ChangeImpact
    from mcpds.report import Diagnostic as Diagnostic
    from mcpds.report import GateFailure as GateFailure
    from mcpds.report import HostRefusal as HostRefusal
    from mcpds.report import Impact as Impact
    from mcpds.report import Location as Location
    from mcpds.report import Report as Report
    from mcpds.report import SpecReport as SpecReport
    from mcpds.report import Subject as Subject
    from mcpds.report import VersionAdvice as VersionAdvice
    from mcpds.report import Waiver as Waiver
    from mcpds.report import Witness as Witness

__version__ = "0.1.0"

_HOMES = {
    "check": "pipeline.check",
    "diff": "pipeline.diff",
    "validate": "pipeline.validate",
    "to_json": "render.json_report",
    "McpdsError": "errors",
    "Change": "report",
    "ChangeImpact": "report",
    "Diagnostic": "report",
    "GateFailure": "report",
    "HostRefusal": "report",
    "Impact": "report",
    "Location": "report",
    "Report": "report",
    "SpecReport": "report",
    "Subject": "report",
    "VersionAdvice": "report",
    "Waiver": "report",
    "Witness": "report",
}


def format_report(report: "Report", format: str = "text", *, verbose: bool = False) -> str:
    """The report as `--format` prints it."""
    from mcpds.errors import McpdsError
    from mcpds.render import FORMATS, render

    if format not in FORMATS:
        raise McpdsError(f"The formats are {', '.join(FORMATS)}; not '{format}'.")
    return render(report, format, verbose=verbose)


if not TYPE_CHECKING:  # A type checker would take every misspelt name for one of these.
    __all__ = ["format_report", *_HOMES]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'mcpds' has no attribute '{name}'")
        return getattr(import_module(f"mcpds.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
