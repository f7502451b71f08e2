"""Small MCPDS documents for tests."""


def tool(name="search", properties=None, required=(), **fields):
    schema = {"type": "object", "properties": properties or {}}
    if required:
        schema["required"] = list(required)
    return {"name": name, "description": f"The {name} tool.", "inputSchema": schema} | fields


def spec(*tools, version="1.4.2", name="org.example/library", **fields):
    return {
        "mcpds": "1.0",
        "server": {"name": name, "description": "Finds and lends books.", "version": version},
        "transports": [{"type": "stdio"}],
        "tools": list(tools),
    } | fields
