# A 0.7 description, whose schemes stand where they apply.
mcpdesc: 0.7.0
info: {name: library, version: 1.4.2, protocolVersion: "2025-06-18"}
transports:
  - type: sse
    url: https://example.org/sse
    security: [{type: openIdConnect, openIdConnectUrl: "https://example.org/id"}]
  - {type: streamable-http, url: "https://example.org/mcp"}
security:
  - {type: http, scheme: bearer, description: A staff token.}
  - {type: apiKey, in: header, name: X-Card}
capabilities: {logging: {}, experimental: {shelves: {}}}
tools:
  - {name: search, description: Find books., inputSchema: {type: object}, tags: [a, b]}
  - {name: search, description: Find films., inputSchema: {type: object}}
