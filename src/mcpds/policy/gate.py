"""Whether a spec's changes may be merged, and the ways out where they may not."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mcpds.policy import versions
from mcpds.policy.config import FailOn
from mcpds.report import Bump, Change, GateFailure, SpecReport, VersionAdvice


class SinceRelease(NamedTuple):
    """What differs between the last release and the new revision."""

    changes: Sequence[Change]
    advice: VersionAdvice
    """Counted from the release's version."""


class Gate(NamedTuple):
    fail_on: FailOn
    advise: Callable[[Bump], VersionAdvice]
    """The version that a bump needs, counted as for this spec."""
    since_release: Callable[[], SinceRelease | None]
    """Takes a second comparison, so it is asked only where it matters."""
    waive_commands: Callable[[Sequence[Change]], Sequence[str]]

    def judge(self, spec: SpecReport) -> SpecReport:
        if spec.version is None:
            return spec
        has_break = any(change.change_class == "breaking" for change in spec.changes)
        went_down = self.fail_on.mildest is not None and self._went_down(spec.version)
        since = self.since_release() if has_break or went_down else None
        if since:
            spec = spec._replace(changes=_mark_unreleased(spec.changes, since.changes))
        failures = list(self._only_waivable(spec.changes))
        if went_down and since and since.advice.sufficient:
            assert spec.version
            advice = spec.version._replace(suggested=since.advice.suggested, sufficient=True)
            note = f"A revert: version {advice.new} covers what differs from release {since.advice.old}."
            spec = spec._replace(version=advice, notes=(*spec.notes, note))
        else:
            failures += self._uncovered(spec)
            failures += [_lowered(spec, since)] if went_down else []
        return spec._replace(gate_failures=tuple(failures))

    def _went_down(self, advice: VersionAdvice) -> bool:
        """Such a version falls short even where nothing changed, unless it is only a capture's."""
        return versions.went_down(advice.old, advice.new) and not self.advise("none").sufficient

    def _only_waivable(self, changes: Sequence[Change]) -> Iterator[GateFailure]:
        unwaived = [change for change in changes if not change.waiver]
        smuggled = [change for change in unwaived if change.smuggled and self.fail_on.mildest]
        flagged = [change for change in unwaived if self.fail_on.by_flag(change) and change not in smuggled]
        if smuggled:
            reason = (
                "Text gained invisible tag or bidirectional-override characters, which no version covers."
            )
            yield self._failure(reason, "Remove those characters.", smuggled)
        if flagged:
            flags = " or ".join(sorted(self.fail_on.flags.intersection(f for c in flagged for f in c.flags)))
            reason = f"{_count(flagged, 'change')} flagged {flags}, which is set to fail the gate."
            yield self._failure(reason, "Undo that.", flagged)

    def _uncovered(self, spec: SpecReport) -> Iterator[GateFailure]:
        gated = [change for change in spec.changes if not change.waiver and self.fail_on.by_class(change)]
        short = {name for name, bump in versions.BUMPS.items() if not self.advise(bump).sufficient}
        changes = [change for change in gated if change.change_class in short]
        if not changes or spec.version is None:
            return
        needed = self.advise(versions.needed_bump(changes))
        only_breaks = all(change.change_class == "breaking" for change in changes)
        reason = f"{_count(changes, 'breaking change' if only_breaks else 'change')} not covered by "
        if needed.new is None and needed.old is not None and changes[0].subject.kind == "spec":
            reason, way = f"{reason}a waiver.", "Restore the spec or, if it moved, list it in .mcpds.yaml."
        elif needed.suggested:
            reason += f"version {needed.new} or a waiver."
            way = f"Set the version in {spec.path} to {spec.version.suggested or needed.suggested}."
        elif needed.bump == "major":
            reason += "a waiver. Only a semantic version, declared in an authored spec, can cover a break."
            way = "Undo that."
        else:
            reason, way = f"{reason}a new version or a waiver.", f"Set a new version in {spec.path}."
        failure = self._failure(reason, way, changes)
        if all(change.unreleased for change in changes):
            hint = "No release had what this breaks: add --harmless, or gate with --since-release."
            failure = failure._replace(ways_out=(*failure.ways_out, hint))
        yield failure

    def _failure(self, reason: str, way_out: str, changes: Sequence[Change]) -> GateFailure:
        ways = (way_out, f"Or accept {'it' if len(changes) == 1 else 'them'}, saying why:")
        return GateFailure(
            reason, (*ways, *self.waive_commands(changes)), tuple(change.id for change in changes)
        )


def _lowered(spec: SpecReport, since: SinceRelease | None) -> GateFailure:
    assert spec.version
    ways = [f"Set the version in {spec.path} to {spec.version.suggested or spec.version.old}, or higher."]
    if since and versions.went_down(spec.version.old, since.advice.suggested):
        ways.append(
            f"For a revert, {since.advice.suggested} covers what differs from release {since.advice.old}."
        )
    return GateFailure(f"The version went down from {spec.version.old} to {spec.version.new}.", tuple(ways))


def _count(changes: Sequence[Change], noun: str) -> str:
    return f"1 {noun} is" if len(changes) == 1 else f"{len(changes):,} {noun}s are"


def _mark_unreleased(changes: Sequence[Change], since_release: Sequence[Change]) -> tuple[Change, ...]:
    """A break touches only what no release had if, seen from the release, nothing breaks at its place."""
    ids = {change.id for change in changes}
    felt = {change.id for change in since_release}
    places: dict[tuple[str, str], list[str]] = {}
    for other in since_release:
        if other.change_class == "breaking" and other.id not in ids:
            places.setdefault(_subject(other), []).append(_place(other))

    def is_unreleased(change: Change) -> bool:
        place = _place(change)
        nearby = (other for other in places.get(_subject(change), ()))
        overlaps = any(place.startswith(other) or other.startswith(place) for other in nearby)
        return change.change_class == "breaking" and change.id not in felt and not overlaps

    return tuple(change._replace(unreleased=is_unreleased(change)) for change in changes)


def _subject(change: Change) -> tuple[str, str]:
    return change.subject.kind, change.subject.renamed_to or change.subject.name


def _place(change: Change) -> str:
    return f"{change.new.pointer}/" if change.new else "/"
