"""Writing waivers into the text of `.mcpds.yaml`, and leaving the rest of it as it is."""

import re
from collections.abc import Collection, Iterable, Iterator
from difflib import SequenceMatcher

from mcpds.errors import McpdsError
from mcpds.formats.document import Unreadable, parse
from mcpds.formats.snapshot.text import to_json, to_yaml
from mcpds.formats.snapshot.yaml_edit import edit_yaml
from mcpds.policy.config import CONFIG_NAME
from mcpds.report import Waiver
from mcpds.values import Json, same

_KEYS = ("id", "rule", "subject", "change", "spec", "reason", "harmless", "expires", "renewal")
_LINE = r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+"


def entry(waiver: Waiver, change: str = "") -> dict[str, Json]:
    """A waiver as it is stored. `change` says what it accepts."""
    fields = {**waiver._asdict(), "change": change}
    return {key: fields[key] for key in _KEYS if fields[key]}


def with_entries(data: bytes, entries: Iterable[Json]) -> bytes:
    """Each entry takes the place of those with its id, or else goes last."""
    stored = _entries(data)
    for new in entries:
        place = next((index for index, old in enumerate(stored) if old["id"] == new["id"]), len(stored))
        stored = [old for old in stored if old["id"] != new["id"]]
        stored.insert(place, new)
    return _rewritten(data, stored)


def without_entries(data: bytes, places: Collection[int]) -> bytes:
    return _rewritten(data, [old for index, old in enumerate(_entries(data)) if index not in places])


def _entries(data: bytes) -> list[Json]:
    return (parse(data, CONFIG_NAME).value or {}).get("waivers") or []


def _rewritten(data: bytes, entries: list[Json]) -> bytes:
    document = parse(data, CONFIG_NAME)
    wanted = {**(document.value or {}), "waivers": entries}
    text = re.sub(r"\r\n?", "\n", document.text)
    if document.value is None:
        edited = (text and text.removesuffix("\n") + "\n") + to_yaml(wanted)
    else:
        edited = edit_yaml(text, document.value, wanted) if document.is_yaml else to_json(wanted, like=text)
    result = document.encode("".join(_with_line_ends_of(document.text, edited)))
    try:
        intact = same(parse(result, CONFIG_NAME).value, wanted)
    except Unreadable:
        intact = False
    if not intact:
        raise McpdsError(
            f"{CONFIG_NAME} cannot be edited in its present layout. Put this in it by hand:\n"
            + to_yaml({"waivers": entries})
        )
    return result


def _with_line_ends_of(original: str, edited: str) -> Iterator[str]:
    """Lines that stay keep their own ends, and new ones get that of the first."""
    old = [(line.rstrip("\r\n"), line[len(line.rstrip("\r\n")) :]) for line in re.findall(_LINE, original)]
    new = edited.removesuffix("\n").split("\n")
    usual = (old and old[0][1]) or "\n"
    ends = [usual] * len(new)
    for old_start, start, size in SequenceMatcher(None, [line for line, _ in old], new).get_matching_blocks():
        ends[start : start + size] = (end or usual for _, end in old[old_start : old_start + size])
    return (line + end for line, end in zip(new, ends, strict=True))
