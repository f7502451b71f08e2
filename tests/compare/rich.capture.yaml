# What a server answered, with fields that the protocol does not define.
protocolVersion: "2025-11-25"
serverInfo: {name: library, title: Library, version: 1.4.2}
instructions: Search before you lend.
capabilities: {tools: {listChanged: true}, prompts: {listChanged: true}, resources: {subscribe: true}}
tools:
  - name: search_books
    title: Search
    description: Find books whose title or author matches a phrase.
    inputSchema: {type: object, properties: {phrase: {type: string}}}
    annotations: {readOnlyHint: true, openWorldHint: false, costly: true}
    execution: {taskSupport: optional}
    icons: [{src: "https://example.org/a.png", theme: dark}, {src: "https://example.org/b.png"}]
    _meta: {ui: {steps: [{show: list}]}}
    tags: [search, loans]
    x-owner: loans
  - {name: lend_book, inputSchema: {type: object}, deprecated: true}
resources: [{name: hours, uri: "library://hours", description: Opening hours.}]
resourceTemplates: [{name: book, uriTemplate: "library://books/{isbn}"}]
prompts: [{name: recommend, arguments: [{name: genre, required: true}, {name: mood}]}]
