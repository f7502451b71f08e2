mcpds: "1.0"
server:
  name: org.example/library
  description: Finds and lends books.
  version: 1.10
transports:
  - type: streamable_http
    url: https://example.org/mcp
tools:
  - name: books.search
    description: Find books by title or author.
    inputSchema:
      type: object
      properties:
        phrase: {type: string}
    annotations:
      readOnlyHint: yes
