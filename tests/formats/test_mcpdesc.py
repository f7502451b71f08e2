import pytest
import yaml

from mcpds.formats.load import load
from support.formats import DESCRIPTION_7 as V7
from support.formats import DESCRIPTION_8 as V8
from support.formats import DESCRIPTION_9 as V9
from support.formats import OAUTH, SEARCH, edited, found, loaded

BEARER = {"type": "http", "scheme": "bearer"}
OLD = V8 | {"protocolVersions": ["2025-06-18"]}
ANCIENT = V8 | {"protocolVersions": ["2024-11-05"]}
SCHEMA, PHRASE = "/tools/0/inputSchema", "/tools/0/inputSchema/properties/phrase"
FORM = {"name": "ask", "mode": "form", "message": "Which?", "requestedSchema": SEARCH["inputSchema"]}
EXAMPLE = {"input": {"phrase": "a"}, "result": {"content": []}}


def reference(name, kind="schemas"):
    return {"$componentRef": f"#/components/{kind}/{name}"}


def only(revision, part=SEARCH):
    return part | {"protocolVersions": [revision]}


@pytest.mark.parametrize(
    ("base", "changes"),
    [
        (V7, {"/x-owner": None, "/tools": [{"name": "bare"}], "/capabilities": {"future": {}}}),
        (V7, {"/tools": [], "/security": [BEARER, OAUTH], "/transports/0/security": []}),
        (V8, {"/tools": [only("2025-11-25"), only("2026-07-28")]}),
        (V8, {"/tools/0/x-cost": 1, "/tools/0/annotations": {"futureHint": 1}}),
        (V8, {"/tools/0/clientRequirements": {"future": {}}, "/tools/0/elicitations": [FORM]}),
        (V8, {"/tools/0/protocolVersions": ["2026-07-28"], "/tools/0/outputSchema": {"type": "array"}}),
        (V8, {"/tools/0/protocolVersions": ["2025-11-25"], f"{PHRASE}/x-mcp-header": "not a token"}),
        (V9, {f"{PHRASE}/x-mcp-header": "Phrase", "/resources": [{"name": "a", "uri": "a:b", "size": 1}]}),
        (OLD, {"/tools/0/examples": {"basic": EXAMPLE}}),
    ],
)
def test_valid_documents_have_no_diagnostic(base, changes):
    assert found(loaded(edited(base, changes))) == []


@pytest.mark.parametrize(
    ("base", "changes", "code", "pointer"),
    [
        (V7, {"/instructions": "Hello."}, "unknown-field", "/instructions"),
        (V7, {"/tools/0/x-cost": 1}, "unknown-field", "/tools/0/x-cost"),
        (V7, {"/security": [{"type": "http"}]}, "missing-field", "/security/0"),
        (V7, {"/tags": [{"name": "a"}], "/tools/0/tags": ["b"]}, "unknown-tag", "/tools/0/tags/0"),
        (V7, {"/tags": [{"name": "a"}, {"name": "a"}]}, "duplicate-name", "/tags/1/name"),
        (V7, {f"{PHRASE}/type": "text"}, "invalid-schema", f"{PHRASE}/type"),
        (V8, {"/prompts": []}, "invalid-value", "/prompts"),
        (V8, {"/tools/-": only("2026-07-28")}, "duplicate-name", "/tools/1/name"),
        (V8, {"/tools/0": only("2025-06-18")}, "revision-scope", "/tools/0/protocolVersions"),
        (V8, {"/transports/0/protocolVersions": ["2025-11-25"]}, "revision-scope", "/transports"),
        (V8, {"/capabilities": [{}, only("2026-07-28", {})]}, "revision-scope", "/capabilities/1"),
        (V8, {"/capabilities": [{"tasks": {}}]}, "revision-field", "/capabilities/0/tasks"),
        (V8, {"/tools/0/execution": {}}, "revision-field", "/tools/0/execution"),
        (V8, {"/tools/0/outputSchema": {"type": "array"}}, "schema-not-object", "/tools/0/outputSchema/type"),
        (V8, {SCHEMA: {}}, "schema-not-object", SCHEMA),
        (V8, {PHRASE: {"$ref": "#/info"}}, "unresolved-ref", f"{PHRASE}/$ref"),
        (V8, {SCHEMA: reference("Gone")}, "unresolved-ref", f"{SCHEMA}/$componentRef"),
        (V8, {SCHEMA: reference("A", "toolExamples")}, "unresolved-ref", f"{SCHEMA}/$componentRef"),
        (
            V8,
            {"/components": {"schemas": {"A": reference("A")}}},
            "unresolved-ref",
            "/components/schemas/A/$componentRef",
        ),
        (V8, {"/security": [{"gone": []}]}, "unknown-scheme", "/security/0/gone"),
        (
            V8,
            {"/securitySchemes": {"b": BEARER}, "/security": [{"b": ["a"]}]},
            "invalid-value",
            "/security/0/b",
        ),
        (V8, {"/tools/0/elicitations": [FORM, FORM]}, "duplicate-name", "/tools/0/elicitations/1/name"),
        (V8, {"/tools/0/_meta": {"not a name": 1}}, "invalid-key", "/tools/0/_meta/not a name"),
        (V8, {"/tools/0/examples": {"a": EXAMPLE}}, "missing-field", "/tools/0/examples/a/result"),
        (V8, {f"{PHRASE}/x-mcp-header": "a b"}, "invalid-header", f"{PHRASE}/x-mcp-header"),
        (V8, {PHRASE: {"type": "number", "x-mcp-header": "A"}}, "invalid-header", f"{PHRASE}/x-mcp-header"),
        (
            V8,
            {PHRASE: {"items": {"type": "string", "x-mcp-header": "A"}}},
            "invalid-header",
            f"{PHRASE}/items/x-mcp-header",
        ),
        (OLD, {"/tools/0/icons": [{"src": "a:b"}]}, "revision-field", "/tools/0/icons"),
        (OLD, {PHRASE: True}, "invalid-schema", f"{SCHEMA}/properties"),
        (ANCIENT, {"/tools/0/elicitations": [FORM]}, "revision-field", "/tools/0/elicitations/0/mode"),
        (
            ANCIENT,
            {"/transports/0": {"type": "streamable-http", "url": "https://example.org"}},
            "revision-field",
            "/transports/0/type",
        ),
        (V9, {"/tools/0/annotations": {"futureHint": 1}}, "unknown-field", "/tools/0/annotations/futureHint"),
        (V9, {"/resources": [{"name": "a", "uri": "relative"}]}, "invalid-value", "/resources/0/uri"),
        (
            V9,
            {"/resourceTemplates": [{"name": "a", "uriTemplate": "a://{open"}]},
            "invalid-value",
            "/resourceTemplates/0/uriTemplate",
        ),
        (
            V9,
            {f"{SCHEMA}/$schema": "https://json-schema.org/draft/2019-09/schema"},
            "unknown-dialect",
            f"{SCHEMA}/$schema",
        ),
    ],
)
def test_errors(base, changes, code, pointer):
    assert found(loaded(edited(base, changes))) == [("error", code, pointer)]


@pytest.mark.parametrize(
    ("base", "changes", "code"),
    [
        (V7, {"/tools/-": SEARCH}, "duplicate-name"),
        (V8, {PHRASE: {"$ref": "https://example.org/phrase.json"}}, "external-ref"),
        (V8, {"/transports/0": {"type": "sse", "url": "https://example.org"}}, "deprecated-transport"),
        (V8, {"/capabilities": [{"extensions": {"org.example/a": {}}}]}, "revision-field"),
        (V8, {"/securitySchemes": {"o": OAUTH}, "/security": [{"o": ["write"]}]}, "unknown-scope"),
        (OLD, {f"{PHRASE}/required": True}, "invalid-schema"),
        (V9, {SCHEMA: {}}, "schema-not-object"),
    ],
)
def test_warnings(base, changes, code):
    assert [entry[:2] for entry in found(loaded(edited(base, changes)))] == [("warning", code)]


def test_version_7_needs_one_of_the_lists():
    [entry] = loaded(edited(V7, drop=["/tools"])).diagnostics
    assert "at least one of 'tools', 'resources'" in entry.message


def test_a_schema_is_read_where_its_chain_of_references_ends():
    schemas = {"Alias": reference("Input"), "Input": SEARCH["inputSchema"], "Spare": {"type": "object"}}
    contract = loaded(edited(V8, {SCHEMA: reference("Alias"), "/components": {"schemas": schemas}})).contract
    assert contract.tools[0].input_schema[:2] == (SEARCH["inputSchema"], "/components/schemas/Input")
    assert set(contract.details) == {"components.schemas.Spare"}


def test_security_is_inherited_cleared_or_stated():
    tools = [
        SEARCH,
        SEARCH | {"name": "open", "security": []},
        SEARCH | {"name": "own", "security": [{"o": ["read"]}]},
    ]
    contract = loaded(V8 | {"securitySchemes": {"o": OAUTH}, "tools": tools}).contract
    assert [tool.security and tool.security.value for tool in contract.tools] == [
        None,
        ({},),
        ({"o": {"read"}},),
    ]


def test_inline_schemes_are_named_whatever_their_order():
    schemes = [BEARER, BEARER | {"bearerFormat": "JWT"}, OAUTH]

    def by_name(listed):
        document = edited(V7, {"/security": listed, "/transports/0/security": [OAUTH]})
        return {scheme.name: scheme.raw for scheme in loaded(document).contract.schemes}

    assert by_name(schemes) == by_name(schemes[::-1])
    assert set(by_name(schemes)) == {"bearer", "bearer #2", "oauth2"}


def test_scopes_commands_and_requirements_are_read():
    changes = {
        "/transports/0": {"type": "stdio", "command": "library", "args": ["serve"], "env": {"LEVEL": "info"}},
        "/capabilities": [only("2026-07-28", {"logging": {}})],
        "/tools/0": only("2026-07-28")
        | {"clientRequirements": {"extensions": {"a.b/ui": {"types": ["html"]}}}},
    }
    contract = loaded(edited(V8, changes)).contract
    assert contract.transports[0].command.value == ("library", "serve")
    assert contract.transports[0].environment[0].value == ("info", "/transports/0/env/LEVEL")
    assert contract.capabilities == (("logging", "/capabilities/0/logging", {"2026-07-28"}),)
    needed = {path: field.value for path, field in contract.tools[0].client_requirements.items()}
    assert needed == {"extensions.a.b/ui": True, "extensions.a.b/ui.types": ["html"]}
    assert not contract.details


@pytest.mark.parametrize(
    ("base", "valid", "word"), [(V7, True, True), (V8, False, "TRUE"), (V9, False, "TRUE")]
)
@pytest.mark.parametrize("flow", [False, True])
def test_later_versions_allow_only_the_json_profile_of_yaml(base, valid, word, flow):
    text = yaml.safe_dump(base | {"x-a": "FIRST", "x-b": "SECOND"}, default_flow_style=flow)
    result = load(text.replace("FIRST", "&a TRUE").replace("SECOND", "*a").encode(), "a.mcpdesc.yaml")
    assert (result.valid, result.document.value["x-b"]) == (valid, word)
