"""Filling a rule's templates with a finding's facts."""

import json
import re
from collections.abc import Callable, Mapping, Sequence

from mcpds.values import Json

_PLACEHOLDER = re.compile(r"\{(\w+)(?::(value|list))?\}")
_LONGEST_VALUE = 80
_LONGEST_LIST = 4


def fill(template: str, facts: Mapping[str, Json]) -> str:
    """`{name}` is plain text, `{name:value}` a JSON value and `{name:list}` several of them."""
    return _PLACEHOLDER.sub(lambda found: _STYLES[found[2]](facts[found[1]]), template)


def _plain(fact: Json) -> str:
    text = fact if isinstance(fact, str) else json.dumps(fact, ensure_ascii=False, sort_keys=True)
    return text.replace("\r", "\\r").replace("\n", "\\n")


def _value(fact: Json) -> str:
    text = _plain(fact)
    if len(text) > _LONGEST_VALUE:
        # Both ends are kept: URLs and commands mostly differ in their last part.
        text = f"{text[: _LONGEST_VALUE // 2]}…{text[-_LONGEST_VALUE // 2 + 1 :]}"
    return f"'{text}'" if isinstance(fact, str) else text


def _list(facts: Sequence[Json]) -> str:
    shown = [_value(fact) for fact in facts[:_LONGEST_LIST]]
    if len(facts) > _LONGEST_LIST:
        shown[-1] = f"{len(facts) - _LONGEST_LIST + 1} more"
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


_STYLES: Mapping[str | None, Callable[[Json], str]] = {None: _plain, "value": _value, "list": _list}
