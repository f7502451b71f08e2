"""Both validation layers of MCPDS 1.0."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mcpds.contract import Contract, Part, ResourceTemplate, Tool
from mcpds.formats import checks
from mcpds.formats.explain import Flaw, flaws, suggestion
from mcpds.formats.mcpds.structure import STRUCTURE
from mcpds.values import join

_ROOT_KEYS = frozenset(STRUCTURE["properties"])
_TOOL_KEYS = frozenset(STRUCTURE["properties"]["tools"]["items"]["properties"])


def check(contract: Contract) -> Iterator[Flaw]:
    yield from flaws(contract.raw, STRUCTURE)
    for collection in checks.by_kind(contract).values():
        yield from checks.repeats(collection, "name", contract)
    # A schema may choose any dialect, but every reference must resolve within the document.
    yield from checks.schema_flaws(checks.schemas_of(*contract.tools), tolerated=["unknown-dialect"])
    if not all(re.fullmatch(r"\d{4}-\d\d-\d\d", revision) for revision in contract.revisions.value):
        message = "A protocol revision is a date such as 2025-11-25. Write it so, or it cannot be ordered."
        yield Flaw("invalid-value", contract.revisions.pointer, message, "warning")
    has_tasks = any(capability.path == "tasks" for capability in contract.capabilities)
    for tool in contract.tools:
        yield from _tool_flaws(tool, has_tasks)
    for template in contract.templates:
        yield from _parameter_flaws(template)
    yield from _misspelt_keys(contract, _ROOT_KEYS)


def _tool_flaws(tool: Tool, has_tasks: bool) -> Iterator[Flaw]:
    yield from checks.object_root(tool.input_schema)
    yield from checks.object_root(tool.output_schema)
    description = tool.raw.get("description", "")
    if isinstance(description, str) and not description.strip():
        message = f"The tool {tool.name!r} has no description. Add one: the model chooses tools by it."
        yield Flaw("missing-description", tool.pointer, message, "warning")
    if tool.task_support.value in ("optional", "required") and not has_tasks:
        message = (
            f"The tool {tool.name!r} can run as a task, but the server has no `capabilities.tasks`. Add it."
        )
        yield Flaw("missing-capability", tool.task_support.pointer, message, "warning")
    yield from _misspelt_keys(tool, _TOOL_KEYS)


def _parameter_flaws(template: ResourceTemplate) -> Iterator[Flaw]:
    if not template.parameters:
        return
    expressions = re.findall(r"\{[+#./;?&]?([^{}]*)\}", template.uri.value)
    variables = dict.fromkeys(
        re.split(r"[*:]", spec)[0].strip() for e in expressions for spec in e.split(",")
    )
    documented = {parameter.name: parameter for parameter in template.parameters}
    for name, parameter in documented.items():
        if name not in variables:
            message = f"The parameter {name!r} is not in the uriTemplate. Use it there, or remove it."
            yield Flaw("template-parameter", join(parameter.pointer, "name"), message, "warning")
    for name in variables:
        if name not in documented:
            message = f"The variable {name!r} is not among the template's parameters. Add it to them."
            yield Flaw("template-parameter", template.uri.pointer, message, "warning")


def _misspelt_keys(part: Part, known: frozenset[str]) -> Iterator[Flaw]:
    """Unknown keys are legal, but `outputschema` or `Tools` would quietly go ungated."""
    for key in sorted(part.raw.keys() - known):
        if not key.startswith(("x-", "_", "$")) and (advice := _advice(key, known.difference(part.raw))):
            message = f"MCPDS has no field {key!r} here, so it is not checked.{advice}"
            yield Flaw("unknown-field", join(part.pointer, key), message, "warning")


@lru_cache
def _advice(key: str, absent: frozenset[str]) -> str:
    return suggestion(key, sorted(absent), cutoff=0.85)
