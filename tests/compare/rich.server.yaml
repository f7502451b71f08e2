# A server.json that uses every part of the format.
name: org.example/library
title: Library
description: Finds and lends books.
version: 1.4.2
websiteUrl: https://example.org/library
repository: {url: "https://example.org/library.git", source: github, subfolder: server}
remotes:
  - type: streamable-http
    url: https://example.org/mcp/{branch}
    variables:
      branch: {description: Branch library, isRequired: true, default: central, choices: [central, east]}
    headers:
      - name: Authorization
        value: Bearer {card}
        variables: {card: {isRequired: true, isSecret: true}}
      - {name: X-Trace, format: boolean, placeholder: "true"}
  - {type: sse, url: "https://example.org/sse"}
packages:
  - registryType: npm
    identifier: "@example/library"
    version: 1.4.2
    runtimeHint: npx
    transport: {type: stdio}
    runtimeArguments: [{type: named, name: -y}]
    packageArguments:
      - {type: named, name: --shelf, isRepeated: true}
      - {type: positional, valueHint: folder, format: filepath, isRequired: true}
    environmentVariables: [{name: LOG_LEVEL, default: info}, {name: LIBRARY_TOKEN, isSecret: true}]
  - registryType: oci
    identifier: example.org/library:1.4.2
    transport: {type: streamable-http, url: "http://localhost:8080/mcp"}
_meta: {org.example/build: {number: 7}}
