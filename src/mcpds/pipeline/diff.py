"""What changed between two revisions."""

from collections.abc import Iterable, Sequence

from mcpds.pipeline.comparison import Comparison, Request, StrPath, conclude
from mcpds.report import Progress, Report


def diff(
    *revisions: StrPath,
    specs: Sequence[StrPath] = (),
    staged: bool = False,
    fail_on: str | Iterable[str] | None = None,
    calls: StrPath | None = None,
    cwd: StrPath | None = None,
    progress: Progress | None = None,
) -> Report:
    """The report of `mcpds diff`, which takes the same arguments.

    An invalid spec gives a report with exit code 2. Where there can be no report, this raises McpdsError.
    """
    comparison = Comparison(
        Request(revisions, specs, staged, False, fail_on, calls, cwd, progress), is_gate=False
    )
    reports = [outcome.report for outcome in comparison.outcomes()]
    failing = comparison.fail_on
    unwaived = (change for report in reports for change in report.changes if not change.waiver)
    failed = any(failing.by_class(change) or failing.by_flag(change) for change in unwaived)
    return conclude("diff", reports, comparison.notes, failed=failed)
