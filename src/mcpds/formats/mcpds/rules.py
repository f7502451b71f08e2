"""Both validation layers of MCPDS 1.0."""

import re
from collections.abc import Iterator

from mcpds.contract import Contract, Part, ResourceTemplate, Tool
from mcpds.formats import checks
from mcpds.formats.explain import Flaw, flaws, suggestion
from mcpds.formats.mcpds.structure import STRUCTURE
from mcpds.values import Json, join


def check(contract: Contract) -> Iterator[Flaw]:
    yield from flaws(contract.raw, STRUCTURE)
    for collection in checks.by_kind(contract).values():
        yield from checks.repeats(collection, "name", contract)
    # A schema may choose any dialect, but every reference must resolve within the document.
    yield from checks.schema_flaws(checks.schemas_of(*contract.tools), tolerated=["unknown-dialect"])
    has_tasks = any(capability.path == "tasks" for capability in contract.capabilities)
    for tool in contract.tools:
        yield from _tool_flaws(tool, has_tasks)
    for template in contract.templates:
        yield from _parameter_flaws(template)
    yield from _misspelt_keys(contract, STRUCTURE)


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
    yield from _misspelt_keys(tool, STRUCTURE["properties"]["tools"]["items"])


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


def _misspelt_keys(part: Part, shape: Json) -> Iterator[Flaw]:
    """Unknown keys are legal, but `outputschema` or `Tools` would quietly go ungated."""
    known = shape["properties"]
    for key in part.raw:
        if key not in known and not key.startswith(("x-", "_", "$")):
            absent = (name for name in known if name not in part.raw)
            if advice := suggestion(key, absent, cutoff=0.85):
                message = f"MCPDS has no field {key!r} here, so it is not checked.{advice}"
                yield Flaw("unknown-field", join(part.pointer, key), message, "warning")
