"""Compares one side of a tool: walks the two schemas, has each edit decided, and reports the real ones."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from mcpds.compare.finding import Finding, Refusal
from mcpds.compare.schema.identity import Identity
from mcpds.compare.schema.site import Edit, Ruling, Site
from mcpds.compare.schema.spelling import spelling
from mcpds.compare.schema.view import View
from mcpds.compare.schema.walk import Walk
from mcpds.contract import Field, Schema
from mcpds.report import Side, Subject, Witness
from mcpds.schemas.graph import read
from mcpds.schemas.guard import Guard
from mcpds.schemas.node import FALSE, Node
from mcpds.values import Json, same

if TYPE_CHECKING:
    from mcpds.compare.schema.decide import Decider

SECONDS_PER_SCHEMA = 4.0
"""In the child process, for all the questions about one pair of schemas."""

_WHOLE = {"input": "arguments", "output": "result"}
_PART = {"input": "argument", "output": "result field"}


def compare_schemas(
    old: Schema, new: Schema, side: Side, subject: Subject, examples: Sequence[Json] = ()
) -> list[Finding]:
    """`examples` are values from the sending revision, which make the best witnesses."""
    before, after, identity = read(old), read(new), Identity()
    if identity.holds([before], [after]):
        return []
    guard = Guard(SECONDS_PER_SCHEMA)
    walk = Walk(Site(View((before,)), View((after,)), side), identity)
    findings = list(_Reporter(walk, subject, examples, guard).findings())
    renamed, done = list(walk.renamed), set(walk.sites)
    for site in renamed:
        inner = Walk(site, identity, done)
        renamed += inner.renamed
        done.update(inner.sites)
        # No call has both names, so a value of the property alone shows nothing about a call.
        findings += [
            f._replace(witness=None, refusal=None) for f in _Reporter(inner, subject, (), guard).findings()
        ]
    if findings or same(spelling(old.value), spelling(new.value)):
        return findings
    facts = {"side": side, "old": spelling(old.value), "new": spelling(new.value)}
    return [
        Finding(
            "schema-respelled", subject, facts, Field(old.value, old.pointer), Field(new.value, new.pointer)
        )
    ]


class _Reporter:
    def __init__(self, walk: Walk, subject: Subject, examples: Sequence[Json], guard: Guard) -> None:
        self._walk, self._subject, self._examples, self._guard = walk, subject, examples, guard
        self._side = walk.root.side
        self._effects: list[tuple[str, bool]] = []
        """The path of each edit that had an effect, and whether it breaks."""

    def findings(self) -> Iterator[Finding]:
        # An edit to a shared definition, or to what variants have in common, is met once for each use.
        meetings: dict[object, list[Edit | Ruling]] = {}
        for edit in self._walk.edits:
            meetings.setdefault(_where_made(edit), []).append(edit)
        for edits in sorted(meetings.values(), key=_order):
            found = self._worst(edits)
            if found:
                yield found

    def _worst(self, edits: list[Edit | Ruling]) -> Finding | None:
        """The same words can do harm in one use and none in another."""
        cases = {edit.site.case for edit in edits}
        harmless = None
        for edit in edits:
            place = _place(edit, with_case=len(cases) == 1)
            finding, is_breaking = (
                self._ruled(edit, place) if isinstance(edit, Ruling) else self._decided(edit, place)
            )
            if is_breaking:
                return finding
            harmless = harmless or finding
        return harmless

    def _ruled(self, ruling: Ruling, place: str) -> tuple[Finding, bool]:
        witness = [] if ruling.evidence is FALSE else self._decider.show(ruling.site, ruling.evidence)
        finding = self._finding(ruling, ruling.rule, place, witness)._replace(
            reworded=ruling.reworded,
            was_deprecated=ruling.was_deprecated,
            refusal=self._refusal(ruling.site, ruling.blamed, is_silent=ruling.is_silent),
        )
        return finding, True

    def _decided(self, edit: Edit, place: str) -> tuple[Finding | None, bool]:
        inside = [
            breaks
            for path, breaks in self._effects
            if edit.is_last_resort and path.startswith(edit.site.path)
        ]
        decision = None if any(inside) else self._decider.decide(edit)
        if decision is None or (inside and not decision.is_breaking):
            return None, False
        self._effects.append((edit.site.path, decision.is_breaking))
        finding = self._finding(edit, f"{self._side}-{decision.name}", place, decision.witness)
        if decision.is_breaking:
            refusal = self._refusal(edit.site, edit.lost, is_silent=False)
            finding = finding._replace(flags=() if decision.is_proven else ("unproven",), refusal=refusal)
        return finding, decision.is_breaking

    def _finding(self, edit: Edit | Ruling, rule: str, place: str, witness: Sequence[Json]) -> Finding:
        shown = Witness(self._side, witness[0]) if witness else None
        return Finding(rule, self._subject, {"place": place, **edit.facts}, edit.old, edit.new, witness=shown)

    def _refusal(self, site: Site, goal: Node, *, is_silent: bool) -> Refusal | None:
        if goal is FALSE or self._side == "output":
            return None
        return Refusal(lambda: self._decider.lift(site, goal), is_silent)

    @cached_property
    def _decider(self) -> "Decider":
        from mcpds.compare.schema.decide import Decider

        return Decider(self._walk, self._examples, self._guard)


def _where_made(edit: Edit | Ruling) -> object:
    if isinstance(edit, Ruling):
        kind: object = edit.rule
    else:
        kind = edit.names, edit.lost is FALSE, edit.gained is FALSE
    pointers = tuple(field.pointer for field in (edit.old, edit.new) if field.value is not None)
    return kind, pointers or edit.site.path, (edit.path or "").rpartition(".")[2], repr(edit.facts)


def _order(edits: list[Edit | Ruling]) -> tuple[bool, int]:
    """Last resorts come last, and the innermost of them first."""
    is_last = isinstance(edits[0], Edit) and edits[0].is_last_resort
    return is_last, -len(edits[0].site.path) if is_last else 0


def _place(edit: Edit | Ruling, *, with_case: bool) -> str:
    site = edit.site
    path = site.path if edit.path is None else edit.path
    place = f"{_PART[site.side]} {path}" if path else _WHOLE[site.side]
    is_within_case = site.case and with_case and all(s.sole_route for s in site.outward() if s.case)
    return f"{place} ({site.case})" if is_within_case else place
