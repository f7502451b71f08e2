"""Containment proofs. Only this module touches the library's prover."""

import json
from functools import lru_cache

from jsonschema_rs import CanonicalSchema, Draft202012, canonicalize
from jsonschema_rs.canonical import Containment

from mcpds.compare.schema.view import View
from mcpds.schemas.guard import Guard
from mcpds.schemas.judge import Judge
from mcpds.schemas.keywords import COUNTS, LIMITS
from mcpds.schemas.node import FALSE, Node, all_of
from mcpds.schemas.plain import Plain, plain
from mcpds.values import Json

MAX_WORK_IN_PROCESS = 2000
"""Subschemas times combinations of branches. A larger question goes to a child process."""

_SURELY_SMALL = 400  # Characters: too few to spell anything that needs weighing.
_SHALLOW = ("type", "pattern", "format", "uniqueItems", *sorted(LIMITS), *sorted(COUNTS))


def covers(receiver: Node, sender: Node, guard: Guard) -> bool | None:
    """Whether the receiver accepts all that the sender does. None if there is no proof either way."""
    wide, narrow = plain(receiver), plain(sender)
    if not (wide.is_whole and narrow.is_whole):
        return None
    if wide.text == narrow.text:
        return True
    return guard.call(_covers, wide.text, narrow.text, is_small=_is_small(wide) and _is_small(narrow))


def difference(receiver: Node, sender: Node, guard: Guard) -> Json:
    """A schema of the values that only the sender accepts, or None."""
    wide, narrow = plain(receiver), plain(sender)
    return guard.call(_difference, wide.text, narrow.text, is_small=_is_small(wide) and _is_small(narrow))


def rules_out(view: View, goal: Node, guard: Guard) -> bool:
    """Whether a view's own keywords leave no value that meets the goal. Subschemas are left out, which
    can only allow more, so that the question stays tiny and is often one that was asked before."""
    question = all_of(*(node.only(*_SHALLOW) for node in view.nodes), goal)
    if view.choices is None:
        return covers(FALSE, question, Guard(seconds=0)) is True
    judge = Judge(question, guard)
    listed = View((goal,)).choices
    keys = view.choices if listed is None else listed.keys() & view.choices.keys()
    return all(judge.accepts(view.choices[key].value) is False for key in keys)


def _is_small(schema: Plain) -> bool:
    if len(schema.text) <= _SURELY_SMALL:
        return True
    weight = schema.weigh()
    return weight.size * weight.cases <= MAX_WORK_IN_PROCESS


@lru_cache(maxsize=256)
def _canonical(text: str) -> CanonicalSchema:
    return canonicalize(json.loads(text), draft=Draft202012, validate_formats=True, offline=True)


@lru_cache(maxsize=4096)
def _covers(receiver: str, sender: str) -> bool | None:
    answer = _canonical(receiver).covers(_canonical(sender))
    return answer == Containment.YES if isinstance(answer, Containment) else None


def _difference(receiver: str, sender: str) -> Json:
    # Exact decimals have no place in a document, and a checked witness loses nothing by rounding.
    return json.loads(
        json.dumps(_canonical(sender).subtract(_canonical(receiver)).to_json_schema(), default=float)
    )
