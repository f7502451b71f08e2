"""MCP Description 0.7, 0.8 and 0.9."""

from mcpds.formats.mcpdesc.reader import read
from mcpds.formats.mcpdesc.rules import check

__all__ = ["check", "read"]
