"""Styled lines of text, wrapped to a width, for a terminal or a pipe."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import east_asian_width

from mcpds.render.escape import disarm, visible

Span = tuple[str, str]
"""Text, and its style as rich spells it."""
Line = list[Span]

# A short quoted string is one word, so that wrapped JSON still parses; so is a name with its id.
_WORD = re.compile(r'(?:"[^"]{0,40}"(?=[,:\]}])|[^ "]+|"| (?=\([0-9a-f]{12}\)))+ *| +')


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(text.count(each) for each in set(text) if east_asian_width(each) in "WF")


def length(line: Line) -> int:
    return sum(columns(text) for text, _ in line)


def wrap(spans: Iterable[Span], width: int, lead: Span = ("", ""), indent: int | None = None) -> list[Line]:
    """The spans made visible and filled after `lead`, with further lines indented (by default, as far).

    Overlong words are cut only after a lead, so that the paths in headings and diagnostics stay whole.
    """
    used = columns(lead[0])
    indent = used if indent is None else indent
    lines = [[lead]]
    for raw, style in spans:
        text = disarm(visible(raw))
        if used + (size := columns(text)) <= width:
            lines[-1].append((text, style))
            used += size
            continue
        pending = ""
        for word in _words(text, max(width - indent, 20), cut=bool(lead[0])):
            if used + columns(word.rstrip()) > width and used > indent:
                lines[-1].append((pending.rstrip(), style))
                lines.append([(" " * indent, "")])
                pending, used = "", indent
            if used > indent or word.strip():
                pending += word
                used += columns(word)
        lines[-1].append((pending, style))
    return lines


def _words(text: str, room: int, cut: bool) -> Iterator[str]:
    for word in _WORD.findall(text):
        if columns(word.rstrip()) <= room or not cut:
            yield word
        else:
            step = room if word.isascii() else room // 2
            yield from re.findall(rf"(?:<U\+\w{{4,6}}>){{1,{room // 10}}}|(?:(?!<U\+).){{1,{step}}}|.", word)


def plain(lines: Iterable[Line]) -> str:
    return disarm("".join("".join([text for text, _ in line]).rstrip() + "\n" for line in lines))


def print_styled(lines: Iterable[Line]) -> None:
    from rich.console import Console
    from rich.segment import Segment, Segments
    from rich.style import Style

    segments = []
    for line in lines:
        segments += [Segment(disarm(text), Style.parse(style) if style else None) for text, style in line]
        segments.append(Segment.line())
    Console().print(Segments(segments), crop=False, end="")
