"""What a comparer emits. Class, flags and wording come from the catalog."""

from collections.abc import Mapping
from typing import NamedTuple

from mcpds.contract import Field
from mcpds.report import Flag, HostRefusal, Subject, Witness
from mcpds.values import Json


class Finding(NamedTuple):
    rule: str
    subject: Subject
    facts: Mapping[str, Json]
    """What the rule's message is filled from. With the rule and subject they also make the change's
    id, so they tell this edit from any other, and hold no list index, pointer or meaningless order."""
    old: Field[Json]
    new: Field[Json]
    """The changed part on each side. Where it is absent: None, with the pointer of its parent."""
    flags: tuple[Flag, ...] = ()
    """Flags beyond the rule's own."""
    reworded: bool = False
    witness: Witness | None = None
    was_deprecated: bool | None = None
    hosts: tuple[HostRefusal, ...] = ()
    refusal: object = None
    """For a break in a tool's input schema: what tells the recorded calls that it refuses."""
