"""Git-aware diff and breaking-change checker for MCP server contracts."""

__version__ = "0.1.0"
