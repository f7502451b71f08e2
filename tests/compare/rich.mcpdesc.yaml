# A 0.8 description that uses every part of the format.
mcpdesc: 0.8.0
info:
  name: library
  title: Library
  description: Finds and lends books.
  version: 1.4.2
  id: urn:example:library
  websiteUrl: https://example.org/library
  contact: {name: Front desk, email: desk@example.org}
  license: {name: MIT, url: "https://example.org/licence"}
  icons: [{src: "https://example.org/a.png", sizes: [16x16, 48x48]}, {src: "https://example.org/b.svg"}]
protocolVersions: ["2025-06-18", "2025-11-25"]
instructions: Search before you lend.
transports:
  - {type: stdio, command: library, args: [serve, --quiet], env: {LOG_LEVEL: info}, security: []}
  - {type: streamable-http, url: "https://example.org/mcp"}
securitySchemes:
  oauth:
    type: oauth2
    description: Sign in with a library card.
    flows:
      authorizationCode:
        authorizationUrl: https://example.org/authorize
        tokenUrl: https://example.org/token
        scopes: {read: Read the catalogue, lend: Lend books}
  card: {type: apiKey, in: header, name: X-Card}
  staff: {type: http, scheme: bearer, bearerFormat: JWT}
security: [{oauth: [read]}, {card: []}]
capabilities:
  - {protocolVersions: ["2025-06-18"], tools: {listChanged: true}, logging: {}}
  - {protocolVersions: ["2025-11-25"], tools: {listChanged: true}, logging: {}, tasks: {list: {}}}
components:
  schemas:
    Book: {type: object, properties: {isbn: {type: string}}, required: [isbn]}
tags: [{name: loans, description: Lending.}, {name: search}]
tools:
  - name: search_books
    description: Find books whose title or author matches a phrase.
    tags: [search, loans]
    inputSchema: {type: object, properties: {phrase: {type: string}}}
    annotations: {readOnlyHint: true, title: Search}
    _meta: {org.example/cost: 3}
  - name: lend_book
    description: Lend one copy to a member.
    inputSchema: {$componentRef: "#/components/schemas/Book"}
    security: [{oauth: [read, lend]}, {card: [], staff: []}]
    clientRequirements: {roots: {listChanged: true}}
  - name: renew
    protocolVersions: ["2025-06-18"]
    description: Extend a loan.
    inputSchema: {type: object, properties: {days: {type: integer, maximum: 30}}}
  - name: renew
    protocolVersions: ["2025-11-25"]
    description: Extend a loan.
    inputSchema: {type: object, properties: {days: {type: integer, maximum: 30}}}
    deprecated: true
resources:
  - name: hours
    uri: library://hours
    mimeType: text/plain
    annotations: {audience: [user, assistant], priority: 0.5}
  - {name: map, uri: "library://map", size: 120}
resourceTemplates:
  - {name: book, uriTemplate: "library://books/{isbn}", mimeType: application/json}
prompts:
  - name: recommend
    description: Suggest the next book.
    arguments: [{name: genre, required: true, description: The kind of book.}, {name: mood, title: Mood}]
x-owner: {team: loans}
