"""Edits to what an object holds beyond its declared properties, and to the items of an array."""

from collections.abc import Iterator
from functools import partial

from mcpds.compare.schema.site import (
    Descent,
    Edit,
    Outcome,
    Site,
    to_index,
    to_items,
    to_other_keys,
    to_pattern,
)
from mcpds.compare.schema.spelling import spelling
from mcpds.compare.schema.view import KeyRule, View
from mcpds.contract import Field
from mcpds.schemas.node import FALSE, TRUE, Node, all_of, negation
from mcpds.values import Json


def array_outcomes(site: Site) -> Iterator[Outcome]:
    old, new = site.old, site.new
    start = max(old.prefix_length, new.prefix_length)
    for index in range(start):
        yield Descent(
            old.at_index(index), new.at_index(index), f"{site.path}[{index}]", partial(to_index, index)
        )
    yield Descent(old.at_index(start), new.at_index(start), f"{site.path}[]", partial(to_items, start))


def map_outcomes(site: Site) -> Iterator[Outcome]:
    old, new = (
        [rule for rule in view.key_rules if rule.patterns or rule.rest] for view in (site.old, site.new)
    )
    if not old and not new:
        return
    names = list(site.old.names | site.new.names)
    patterns = sorted({pattern for rule in old + new for pattern in rule.patterns})
    if any(rule.rest and len(rule.patterns) < len(patterns) for rule in old + new):
        yield _patterns_changed(site, names, old, new)
        return
    for pattern in patterns:
        before, after = (
            tuple(r.patterns[pattern] for r in rules if pattern in r.patterns) for rules in (old, new)
        )
        yield Descent(before, after, site.below(f"/{pattern}/"), partial(to_pattern, pattern))
    before, after = (tuple(rule.rest for rule in rules if rule.rest) for rules in (old, new))
    was_closed, is_closed = (any(node.is_false for node in nodes) for nodes in (before, after))
    if was_closed != is_closed:
        extra = to_other_keys(names, patterns).some(all_of(*(before if is_closed else after)))
        lost, gained = (extra, FALSE) if is_closed else (FALSE, extra)
        yield Edit(site, ("closed", "opened"), lost, gained, _catch_all(site.old), _catch_all(site.new))
    elif not is_closed:
        yield Descent(before, after, site.below("*"), partial(to_other_keys, names, patterns))


def _catch_all(view: View) -> Field[Json]:
    return view.written(
        next((k for k in view.holders if k == "unevaluatedProperties"), "additionalProperties")
    )


def _patterns_changed(site: Site, names: list[str], old: list[KeyRule], new: list[KeyRule]) -> Edit:
    """Which keys fall to the catch-all has changed, so the rules for undeclared keys are compared whole."""

    def refused(rules: list[KeyRule]) -> Node:
        declared = {"properties": dict.fromkeys(names, TRUE)}
        nodes = (
            Node(declared | {"patternProperties": rule.patterns, "additionalProperties": rule.rest or TRUE})
            for rule in rules
        )
        return negation(all_of(*nodes))

    before, after = site.old.written("patternProperties"), site.new.written("patternProperties")
    facts = {"constraint": "key patterns", "how": "changed"}
    facts |= {"old": spelling(site.old.written().value), "new": spelling(site.new.written().value)}
    return Edit(
        site,
        ("constraint-tightened", "constraint-loosened"),
        refused(new),
        refused(old),
        before,
        after,
        facts,
    )
