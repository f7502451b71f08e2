"""Edits to the keywords that are compared as wholes: patterns, formats, conditions, negations."""

from collections.abc import Iterator
from typing import NamedTuple

from mcpds.compare.schema.identity import Identity
from mcpds.compare.schema.site import Branching, Edit, Outcome, Route, Ruling, Site, brief, to_case
from mcpds.compare.schema.spelling import spelling
from mcpds.compare.schema.variants import describe
from mcpds.compare.schema.view import View, written
from mcpds.contract import Field
from mcpds.schemas.keywords import HOLD_LIST, HOLD_ONE
from mcpds.schemas.node import OPAQUE, TRUE, Node, all_of, having, negation, of_type
from mcpds.schemas.plain import plain
from mcpds.values import Json, canonical, same

_CLAUSES = {
    "pattern": ("pattern", "pattern"),
    "format": ("format", "format"),
    "multipleOf": ("constraint", "multipleOf"),
    "uniqueItems": ("constraint", "uniqueItems"),
    "contains": ("constraint", "contains"),
    "propertyNames": ("constraint", "propertyNames"),
    "not": ("constraint", "exclusion"),
    "if": ("constraint", "condition"),
    "dependentRequired": ("constraint", "dependency"),
    "dependentSchemas": ("constraint", "dependency"),
    "anyOf": ("constraint", "anyOf"),
    "oneOf": ("constraint", "oneOf"),
}
"""For each keyword, the family of its rules and its name in a message."""

_TOGETHER = {"if": ("if", "then", "else"), "contains": ("contains", "minContains", "maxContains")}
_CONDITIONALS = ("if", "dependentSchemas")
_LONGEST_QUOTED = 70


class _Clause(NamedTuple):
    holder: Node
    node: Node
    """The clause alone."""
    as_written: Json


def outcomes(site: Site, shared: frozenset[str], identity: Identity) -> Iterator[Outcome]:
    old, new = site.old, site.new
    if OPAQUE in old.holders or OPAQUE in new.holders:
        yield from _unreadable(site)
    for keyword, (family, label) in _CLAUSES.items():
        if keyword not in old.holders and keyword not in new.holders:
            continue
        before, after = list(_clauses(old, keyword)), list(_clauses(new, keyword))
        for one, other in ((one, other) for one in before[:] for other in after[:]):
            if one in before and other in after:
                cases = _counterpart_cases(site, keyword, one.node, other.node, identity)
                if cases is not None:
                    before.remove(one)
                    after.remove(other)
                    yield from cases
        if before or after:
            yield Edit(
                site,
                (f"{family}-tightened", f"{family}-loosened"),
                all_of(of_type(shared), negation(all_of(*(clause.node for clause in after)))),
                all_of(of_type(shared), negation(all_of(*(clause.node for clause in before)))),
                written((clause.holder for clause in before), keyword, old.pointer),
                written((clause.holder for clause in after), keyword, new.pointer),
                _facts(label, before, after),
            )


def _clauses(view: View, keyword: str) -> Iterator[_Clause]:
    for holder, _ in view.unsettled(keyword):
        node = holder.only(*_TOGETHER.get(keyword, (keyword,)))
        if keyword.startswith("dependent"):
            for name, needs in node.keywords[keyword].items():
                as_written = sorted(needs) if isinstance(needs, list) else spelling(needs.raw)
                yield _Clause(holder, Node({keyword: {name: needs}}), {name: as_written})
        else:
            as_written = spelling({name: holder.raw[name] for name in node.keywords})
            yield _Clause(holder, node, as_written if len(as_written) > 1 else as_written[keyword])


def _counterpart_cases(
    site: Site, keyword: str, old: Node, new: Node, identity: Identity
) -> list[Branching] | None:
    """None unless the clauses are the same, or apply on the same condition: then, the cases to look into."""
    if keyword == "if":
        condition = old.keywords["if"]
        if not _are_alike(old.only("if"), new.only("if"), identity):
            return None
        wording = describe(View((condition,)))
        cases = [
            (condition, "then", f"when {wording}" if wording else "under a condition"),
            (negation(condition), "else", f"unless {wording}" if wording else "under a condition"),
        ]
        found = [
            (guard, old.keywords.get(k, TRUE), new.keywords.get(k, TRUE), case) for guard, k, case in cases
        ]
    elif keyword == "dependentSchemas":
        (name,) = old.keywords[keyword]
        if name not in new.keywords[keyword]:
            return None
        found = [(having(name), old.keywords[keyword][name], new.keywords[keyword][name], f"with {name}")]
    else:
        return [] if _are_alike(old, new, identity) else None
    return [_case(site, *entry) for entry in found if not identity.holds([entry[1]], [entry[2]])]


def _case(site: Site, condition: Node, old: Node, new: Node, wording: str) -> Branching:
    before = site.old.ignoring(site.old.unsettled(*_CONDITIONALS), old)
    after = site.new.ignoring(site.new.unsettled(*_CONDITIONALS), new)
    case = Site(before, after, site.side, site.path, wording)
    case.types, case.declared_elsewhere = site.types, site.declared_elsewhere
    return Branching(case, Route(site, to_case(condition), to_case(condition)))


def _are_alike(old: Node, new: Node, identity: Identity) -> bool:
    def is_identical(keyword: str) -> bool:
        if keyword in HOLD_ONE or keyword in HOLD_LIST:
            return identity.holds(list(old.children(keyword)), list(new.children(keyword)))
        return same(old.keywords[keyword], new.keywords[keyword])

    if old.keywords.keys() == new.keywords.keys() and all(map(is_identical, old.keywords)):
        return True
    one, other = plain(old), plain(new)
    return one.is_whole and other.is_whole and one.text == other.text


def _facts(label: str, before: list[_Clause], after: list[_Clause]) -> dict[str, Json]:
    old, new = (
        sorted((clause.as_written for clause in clauses), key=canonical) for clauses in (before, after)
    )
    was, now = (" and ".join(map(brief, values)) for values in (old, new))
    if max(len(was), len(now)) > _LONGEST_QUOTED:
        how = "changed" if old and new else "added" if new else "removed"
    else:
        how = f"changed from {was} to {now}" if old and new else f"{now} added" if new else f"{was} removed"
    # Behind a reference, the words can stay while the meaning changes.
    return {"constraint": label, "how": "changed" if was == now else how, "old": old, "new": new}


def _unreadable(site: Site) -> Iterator[Ruling]:
    def parts(view: View) -> list[Json]:
        return sorted(view.values(OPAQUE), key=canonical)

    def field(view: View) -> Field[Json]:
        holders = view.holders.get(OPAQUE)
        return written(holders, min(holders[0].keywords[OPAQUE]), view.pointer) if holders else view.written()

    old, new = parts(site.old), parts(site.new)
    if not same(old, new):
        keywords = ", ".join(sorted({keyword for part in old + new for keyword in part}))
        facts = {"keywords": keywords, "old": old, "new": new}
        yield Ruling(site, "schema-not-comparable", field(site.old), field(site.new), facts)
