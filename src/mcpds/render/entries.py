"""What a person is shown: repeated edits as one entry, and only the diagnostics that are news."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mcpds.report import WORST_FIRST, Change, Diagnostic, Location, Report, SpecReport, Waiver

Entry = Sequence[Change]
"""One edit, in one subject or in several."""


class Place(NamedTuple):
    path: str
    location: Location
    in_old: bool


def sections(changes: Iterable[Change]) -> Iterator[tuple[str, list[Entry]]]:
    """The entries of each class, worst first; within a class, those that break the most calls first."""
    entries = _entries(by_damage(changes))
    entries.sort(key=lambda entry: -sum(map(_broken_calls, entry)))
    for name in WORST_FIRST:
        if found := [entry for entry in entries if entry[0].change_class == name]:
            yield name, found


def by_damage(changes: Iterable[Change]) -> list[Change]:
    return sorted(
        changes, key=lambda change: (WORST_FIRST.index(change.change_class), -_broken_calls(change))
    )


def _broken_calls(change: Change) -> int:
    return change.impact.broken if change.impact else 0


def _entries(changes: Iterable[Change]) -> list[Entry]:
    groups: dict[Hashable, list[Change]] = {}
    for change in changes:
        groups.setdefault(_edit(change), []).append(change)
    return list(groups.values())


def _edit(change: Change) -> Hashable:
    """What is equal for changes that read the same but for their subject."""
    return (
        (change.change_class, change.rule, change.flags, change.subject.kind, change.message),
        (str(change.before), str(change.after)) if change.reworded else None,
        change.waiver and (change.waiver.reason, change.waiver.harmless, change.waiver.expires),
        (change.was_deprecated, change.unreleased, change.hosts),
    )


def is_notable(change: Change) -> bool:
    """Whether it is listed without --verbose."""
    return change.change_class != "cosmetic" or bool(change.flags or change.waiver)


def exemplar(entry: Entry) -> Change:
    """The change whose details stand for the entry's."""
    return next((change for change in entry if change.witness), entry[0])


def added_waivers(spec: SpecReport) -> list[tuple[Change, Waiver]]:
    return [(change, change.waiver) for change in spec.changes if change.waiver and change.waiver.added]


def blocking_ids(spec: SpecReport) -> set[str]:
    return {change_id for failure in spec.gate_failures for change_id in failure.change_ids}


def place(spec: SpecReport, change: Change) -> Place:
    """Where to look: in the new revision, unless a whole item is gone and only its list is left there."""
    gone = change.new is None or (change.after is None and change.new.pointer.count("/") <= 1)
    if gone and change.old and change.before is not None:
        return Place(spec.old_path or spec.path, change.old, in_old=True)
    return Place(spec.path, change.new or Location("", 1, 1), in_old=False)


def diagnostic_place(spec: SpecReport, diagnostic: Diagnostic) -> Place:
    in_old = diagnostic.revision == "old"
    return Place((in_old and spec.old_path) or spec.path, diagnostic.location, in_old)


def fresh_diagnostics(report: Report, spec: SpecReport, verbose: bool) -> list[Diagnostic]:
    """Errors first. A comparison leaves out the warnings that the old revision already had."""
    if report.command == "validate":
        return list(spec.diagnostics)
    known = Counter((entry.code, entry.message) for entry in spec.diagnostics if entry.revision == "old")
    fresh = []
    for entry in spec.diagnostics:
        if verbose or entry.severity == "error":
            fresh.append(entry)
        elif entry.revision != "old":
            known[entry.code, entry.message] -= 1
            if known[entry.code, entry.message] < 0:
                fresh.append(entry)
    return sorted(fresh, key=lambda entry: (entry.severity != "error", entry.revision == "old"))
