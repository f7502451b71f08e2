"""Fields that no comparer of their own handles: wording, icons, examples, `meta`, `x-*` and the unknown."""

from collections.abc import Iterator, Mapping

from mcpds.compare.addresses import normal_media_type, normal_url
from mcpds.compare.finding import Finding
from mcpds.compare.pairs import DEPRECATION_KEYS, P, Pair, deprecation
from mcpds.contract import MALFORMED, Field, Part
from mcpds.values import Json, canonical, join, same

# The formats' own structured fields. In these, order and null mean nothing.
_OWN = frozenset(
    {"icons", "tags", "authors", "contact", "license", "repository", "websiteUrl", "registryBaseUrl"}
    | {"annotations", "examples", "interactionExamples", "completionExamples", "elicitations", "components"}
)
_OWN_LISTS = ("sizes", "audience", "tags", "protocolVersions")
_URL_KEYS = ("url", "src", "websiteUrl", "registryBaseUrl")
_READ_BY_MODEL = ("server", "tool", "resource", "template", "prompt")
_PLACES_SHOWN = 3
_LEVELS_NAMED = 6
_ENTRIES_EXPLAINED = 20


def compare_details(pair: Pair[P], kind: str | None = None) -> Iterator[Finding]:
    """`kind` is how `silent_on` names this sort of part, if that is not the subject's kind."""
    yield from _compare_deprecation(pair)
    old, new = pair.old.details, pair.new.details
    for key in sorted(old.keys() | new.keys()):
        if key in DEPRECATION_KEYS or silenced(kind or pair.subject.kind, key, pair.silent):
            continue
        before, after = _detail(pair.old, key), _detail(pair.new, key)
        if same(before.value, after.value):
            continue
        if key.startswith(MALFORMED) and after.value is not None:
            yield pair.changed("part-unreadable", before, after, field=key.removeprefix(MALFORMED))
        elif key == "description" and pair.subject.kind in _READ_BY_MODEL:
            yield reworded(pair, "description-changed", key, before, after)
        elif key.rpartition(".")[2] in ("description", "title"):
            yield reworded(pair, "wording-changed", key, before, after)
        else:
            yield from compare_values(pair, key, before, after)


def silenced(kind: str, key: str, silent: frozenset[str]) -> str | None:
    """The entry of `silent_on` that covers a detail."""
    if not silent:
        return None
    steps = key.split(".")
    names = [".".join((kind, *steps[:length])) for length in range(1, len(steps) + 1)]
    if any(step.startswith("x-") for step in steps):
        names.append("extensions")
    return next((name for name in names if name in silent), None)


def reworded(pair: Pair[P], rule: str, field: str, old: Field[Json], new: Field[Json]) -> Finding:
    verb = "changed" if old.value and new.value else "added" if new.value else "removed"
    prose = all(isinstance(side.value, str | None) for side in (old, new))
    return pair.changed(rule, old, new, field=field, verb=verb)._replace(reworded=prose)


def _compare_deprecation(pair: Pair[P]) -> Iterator[Finding]:
    old, new = deprecation(pair.old), deprecation(pair.new)
    if "deprecations" in pair.silent or same(old.value, new.value):
        return
    if not old.value and new.value:
        yield pair.report("deprecated", old, new)
    elif old.value and not new.value:
        yield pair.report("deprecation-withdrawn", old, new)
    elif old.value:
        yield from compare_values(pair, "deprecation note", old, new)


def _detail(part: Part, key: str) -> Field[Json]:
    found = part.details.get(key)
    if found is None or (found.value in ([], {}, "") and not key.startswith("x-")):
        return Field(None, part.pointer)
    return found


def compare_values(pair: Pair[P], field: str, old: Field[Json], new: Field[Json]) -> Iterator[Finding]:
    """The catch-all: one finding for each key that differs, down to a depth that a reader can follow."""
    own = field.partition(".")[0] in _OWN and ".x-" not in field
    pending = [(field, own, old, new)]
    while pending:
        field, own, old, new = pending.pop()
        name = field.rpartition(".")[2]
        before, after = (_normal(name, side.value) if own else side.value for side in (old, new))
        if same(before, after):
            continue
        if isinstance(before, dict) and isinstance(after, dict) and field.count(".") < _LEVELS_NAMED:
            for key in sorted(before.keys() | after.keys()):
                sides = _member(old, key), _member(new, key)
                if (key in before) != (key in after) and sides[0].value is sides[1].value:
                    yield pair.report("field-edited", *sides, field=field, what=key, old=before, new=after)
                else:
                    pending.append((f"{field}.{key}", own and key in (*_URL_KEYS, *_OWN_LISTS), *sides))
        else:
            yield _difference(pair, field, old, new, before, after)


def _member(parent: Field[Json], key: str) -> Field[Json]:
    if key in parent.value:
        return Field(parent.value[key], join(parent.pointer, key))
    return Field(None, parent.pointer)


def _difference(
    pair: Pair[P], field: str, old: Field[Json], new: Field[Json], before: Json, after: Json
) -> Finding:
    facts = {"field": field, "old": before, "new": after}
    if before is None:
        return pair.report("field-added", old, new, **facts)
    if after is None:
        return pair.report("field-removed", old, new, **facts)
    one, other = (side if isinstance(side, list) else [side] for side in (before, after))
    if type(before) is type(after) and any(isinstance(entry, dict | list) for entry in one + other):
        return pair.report("field-edited", old, new, what=_explain(field, one, other), **facts)
    return pair.report("field-changed", old, new, **facts)


def _normal(key: str, value: Json, depth: int = 0) -> Json:
    """A field of the format's own, down to the fields of its entries. Below those lies the user's data."""
    if isinstance(value, list) and (depth == 0 or key in _OWN_LISTS):
        return sorted((_normal("", item, depth) for item in value), key=canonical)
    if isinstance(value, dict) and depth == 0:
        return {name: _normal(name, held, 1) for name, held in value.items() if held is not None}
    if isinstance(value, str) and key in _URL_KEYS:
        return normal_url(value)
    return normal_media_type(value) if isinstance(value, str) and key == "mimeType" else value


def _explain(field: str, old: list[Json], new: list[Json]) -> str:
    """What differs between two lists of structures. It names places only: the values may be secret."""
    shared = {*map(canonical, old)} & {*map(canonical, new)}
    old, new = ([item for item in items if canonical(item) not in shared] for items in (old, new))
    if not (old or new):
        return "entries reordered or repeated"
    if not (old and new):
        return f"{len(old or new)} {'removed' if old else 'added'}"
    if field == "icons":  # Nobody needs more, and many real releases would pay for the import below.
        return f"{len(old)} replaced"

    from deepdiff import DeepDiff

    one, other = (_clipped(items[:_ENTRIES_EXPLAINED], 2 * _LEVELS_NAMED) for items in (old, new))
    difference: Mapping[str, Json] = DeepDiff(one, other, view="tree", threshold_to_diff_deeper=0)
    places = sorted(
        {
            f"{_place(level.path(output_format='list'))} {_verb(kind)}"
            for kind, levels in difference.items()
            for level in levels
        }
    )
    more = [f"{len(places) - _PLACES_SHOWN} more"] if len(places) > _PLACES_SHOWN else []
    return ", ".join(places[:_PLACES_SHOWN] + more) or "an entry changed"


def _clipped(value: Json, levels: int) -> Json:
    """With whatever lies deeper as text, since deepdiff's time grows with the square of the depth."""
    if not isinstance(value, dict | list):
        return value
    if not levels:
        return canonical(value)
    if isinstance(value, list):
        return [_clipped(item, levels - 1) for item in value]
    return {key: _clipped(held, levels - 1) for key, held in value.items()}


def _place(steps: list[str | int]) -> str:
    return ".".join([step for step in steps if isinstance(step, str)][-_LEVELS_NAMED:]) or "an entry"


def _verb(kind: str) -> str:
    return next((verb for verb in ("added", "removed") if kind.endswith(verb)), "changed")
