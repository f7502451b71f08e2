"""What each format can state. Two revisions are compared only in what both can."""

from typing import Literal, TypeAlias

Family: TypeAlias = Literal["mcpds", "mcpdesc 0.7", "mcpdesc", "capture", "registry"]

_PRIMITIVES = ("tool", "resource", "template", "prompt")
_DESCRIPTIONS: tuple[Family, ...] = ("mcpdesc 0.7", "mcpdesc")
_DESIGNS: tuple[Family, ...] = ("mcpds", *_DESCRIPTIONS)

_STATED_BY: dict[tuple[Family, ...], tuple[str, ...]] = {
    (*_DESIGNS, "capture"): (
        *("protocol revisions", "capabilities"),
        *("tools", "resources", "resource templates", "prompts"),
    ),
    (*_DESIGNS, "registry"): ("transports",),
    _DESIGNS: ("auth", "extensions", "deprecations", "server.license"),
    ("mcpds", "mcpdesc", "capture"): ("instructions",),
    ("mcpds", "mcpdesc"): ("client requirements", "tool.examples"),
    ("mcpds", "registry"): ("transport variables", "packages", "server.repository", "server.packaging.meta"),
    ("mcpds",): ("template parameters", "transport features", "server.authors"),
    _DESCRIPTIONS: (
        "launch commands",
        *("server.id", "server.contact", "server.license.url", "server.tags"),
        *(f"{kind}.tags" for kind in _PRIMITIVES),
    ),
    ("mcpdesc",): (
        *("server.components", "tool.interactionExamples"),
        *("template.completionExamples", "prompt.completionExamples"),
        *("resource.examples", "template.examples", "prompt.examples"),
        *(f"{kind}.elicitations" for kind in _PRIMITIVES),
    ),
}


def silent_on(family: Family) -> frozenset[str]:
    return frozenset(
        part for families, parts in _STATED_BY.items() if family not in families for part in parts
    )
