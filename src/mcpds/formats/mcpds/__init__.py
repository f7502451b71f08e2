"""MCPDS 1.0, the MCP Design Specification."""

from mcpds.formats.mcpds.reader import read
from mcpds.formats.mcpds.rules import check

__all__ = ["check", "read"]
