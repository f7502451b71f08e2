"""A server on the official SDK. It serves stdio, or both HTTP transports on a socket that it is given."""

import socket
import sys

import uvicorn
from mcp.server import MCPServer

server = MCPServer("Library", instructions="Search before you lend.")


@server.tool()
def search_books(phrase: str, limit: int = 10) -> list[str]:
    """Find books by title."""
    return [phrase][:limit]


@server.resource("library://hours")
def hours() -> str:
    return "9 to 5"


@server.resource("library://books/{isbn}")
def book(isbn: str) -> str:
    return isbn


@server.prompt()
def recommend(genre: str) -> str:
    return genre


if __name__ == "__main__":
    if sys.argv[1:]:
        app = server.streamable_http_app()
        app.router.routes += server.sse_app().routes
        uvicorn.Server(uvicorn.Config(app, log_level="critical")).run(
            [socket.socket(fileno=int(sys.argv[1]))]
        )
    else:
        server.run()
