"""Moving a server to another format reports only real differences."""

import pytest

import mcpds
from support.formats import BASE, CAPTURE, DESCRIPTION_7, DESCRIPTION_8, DESCRIPTION_9, OAUTH, SEARCH, edited
from support.specs import spec

SHOWN = {
    "description": "Finds and lends books.",
    "license": {"name": "MIT", "url": "https://example.org/mit"},
}
DESIGN = edited(
    spec(SEARCH | {"examples": [{"input": {"phrase": "a"}}]}),
    {
        "/x-mcpProtocolVersion": "2025-11-25",
        "/server/license": "MIT",
        "/server/authors": [{"name": "Ada"}],
        "/capabilities": {"tools": {"listChanged": True}, "logging": True},
        "/auth": {"schemes": {"oauth": OAUTH}},
        "/packaging": BASE["packaging"],
    },
)
DESCRIBED = {
    "/capabilities": CAPTURE["capabilities"],
    "/security": [OAUTH],
    "/tools/0/tags": ["books"],
} | {f"/info/{key}": value for key, value in SHOWN.items()}
SCOPED = DESCRIBED | {
    "/protocolVersions": ["2025-11-25"],
    "/capabilities": [CAPTURE["capabilities"]],
    "/securitySchemes": {"oauth": OAUTH},
    "/security": [{"oauth": ["read"]}],
    "/tools/0/examples": {"basic": {"input": {"phrase": "a"}, "result": {"content": []}}},
}
SAME_SERVER = {
    "mcpds": DESIGN,
    "capture": edited(CAPTURE, {"/serverInfo/description": SHOWN["description"]}),
    "list": [SEARCH],
    "0.7": edited(DESCRIPTION_7, DESCRIBED),
    "0.8": edited(DESCRIPTION_8, SCOPED),
    "0.9": edited(DESCRIPTION_9, SCOPED),
}


def compared(folder, old, new):
    [report] = mcpds.diff(folder.write("old.json", old), folder.write("new.json", new), cwd=folder.path).specs
    return report


@pytest.mark.parametrize("old", SAME_SERVER)
@pytest.mark.parametrize("new", SAME_SERVER)
def test_the_same_server_has_no_change(folder, old, new):
    report = compared(folder, SAME_SERVER[old], SAME_SERVER[new])
    assert (report.verdict, report.changes) == ("none", ())


@pytest.mark.parametrize("old", SAME_SERVER)
def test_a_real_difference_still_shows(folder, old):
    new = edited(DESIGN, {"/tools/0/inputSchema/required": ["phrase"]})
    assert [change.change_class for change in compared(folder, SAME_SERVER[old], new).changes] == ["breaking"]


def test_what_was_left_out_is_said(folder):
    assert {"launch commands", "packages", "tool tags"} <= set(
        compared(folder, SAME_SERVER["0.7"], DESIGN).not_compared
    )


def test_moving_a_schema_into_components_is_no_change(folder):
    shared = {
        "/components": {"schemas": {"Input": SEARCH["inputSchema"]}},
        "/tools/0/inputSchema": {"$componentRef": "#/components/schemas/Input"},
    }
    assert compared(folder, DESCRIPTION_8, edited(DESCRIPTION_8, shared)).verdict == "none"


def test_deleting_the_last_tool_of_a_description_is_a_break(folder):
    assert compared(folder, DESCRIPTION_8, edited(DESCRIPTION_8, drop=["/tools"])).verdict == "breaking"


@pytest.mark.parametrize(
    ("document", "pointer"),
    [
        (DESIGN, "/tools/0/tags"),
        (DESIGN, "/server/contact"),
        (CAPTURE, "/tools/0/x-cost"),
        (CAPTURE, "/tools/0/tags"),
    ],
)
def test_within_one_format_a_field_of_another_is_compared(folder, document, pointer):
    assert compared(folder, document, edited(document, {pointer: ["a"]})).verdict == "cosmetic"
