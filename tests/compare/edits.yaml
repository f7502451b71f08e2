# Model-labelled. Edits as in ../cases/documents.yaml, each with every change that it must give, as
# `rule` or `rule flag...`. `back` is the same for the reverse edit. `first` edits both revisions.

cases/base.mcp.yaml:
  # Hints, tasks and deprecation
  - {set: {/tools/0/annotations: {}}, gives: [tool-promise-withdrawn security], back: [tool-promise-made]}
  - {set: {/tools/1/annotations: {readOnlyHint: true}}, gives: [tool-promise-made], back: [tool-promise-withdrawn security]}
  - {set: {/tools/1/annotations/openWorldHint: false}, gives: [tool-promise-made], back: [tool-promise-withdrawn security]}
  - {set: {/tools/1/annotations/idempotentHint: false}, gives: [tool-promise-withdrawn security]}
  - {set: {/tools/0/annotations/idempotentHint: true}, gives: [field-changed]}
  - {set: {/tools/1/execution: {taskSupport: required}}, gives: [tool-calling-mode-lost], back: [tool-calling-mode-lost]}
  - {set: {/tools/0/deprecated: true}, gives: [deprecated], back: [deprecation-withdrawn]}
  - {set: {/resources/0/x-deprecated: Use the map.}, gives: [deprecated]}
  - {set: {/prompts/0/arguments/1/x-deprecated: true}, gives: [deprecated]}
  - {set: {/transports/0/x-deprecated: true}, gives: [deprecated]}
  - {set: {/tools/0/deprecated: Use find_books.}, gives: [deprecated]}
  - {set: {/tools/0/x-deprecated: false}, gives: []}
  - {first: {/tools/0/deprecated: true}, set: {/tools/0/x-deprecated: true}, drop: [/tools/0/deprecated], gives: []}

  # Renames
  - set: {/tools/0/name: find_books, /tools/0/inputSchema/properties/limit/maximum: 200}
    gives: [tool-renamed, input-bound-loosened]
  - {set: {/prompts/0/name: suggest, /prompts/0/arguments/1/required: true}, gives: [prompt-renamed, prompt-argument-made-required]}
  - {set: {/prompts/0/arguments/1/name: Mood}, gives: [prompt-argument-renamed]}
  - {set: {/prompts/0/arguments/1/name: length}, gives: [prompt-argument-removed, prompt-argument-added]}

  # Resources and templates
  - {set: {/resources/0/uri: "LIBRARY://Hours"}, gives: []}
  - {set: {/resources/0/name: times, /resources/0/uri: "library://times"}, gives: [resource-removed, resource-added]}
  - {set: {/resources/0/description: When we open.}, gives: [description-changed model-facing]}
  - {first: {/resources/0/mimeType: "text/plain; charset=UTF-8"}, set: {/resources/0/mimeType: "text/plain;charset=utf-8"}, gives: []}
  - {set: {/resourceTemplates/0/name: title}, gives: [resource-name-changed]}
  - {set: {/resourceTemplates/0/uriTemplate: "library://books/{+isbn}"}, gives: [template-uri-widened], back: [template-uri-changed]}
  - set: {/resourceTemplates/0/uriTemplate: "library://books/{isbn}{?lang}", /resourceTemplates/0/parameters/-: {name: lang}}
    gives: [template-uri-widened]
    back: [template-uri-changed]
  - set: {/resourceTemplates/0/uriTemplate: "library://books/{isbn}{?lang}", /resourceTemplates/0/parameters/-: {name: lang, required: true}}
    gives: [template-uri-widened, template-parameter-made-required]
  - {drop: [/resourceTemplates/0/parameters], gives: [template-completion-withdrawn], back: [template-completion-offered]}

  # Transports
  - {set: {/transports/1/url: "http://example.org/mcp/{branch}"}, gives: [transport-url-changed security], back: [transport-url-changed]}
  - {set: {/transports/1/url: "https://example.org/MCP/{branch}"}, gives: [transport-url-changed]}
  - {set: {/transports/1/type: sse, /transports/1/url: "https://example.org/sse/{branch}"}, gives: [transport-type-changed, transport-url-changed]}
  - {set: {/transports/-: {type: sse, url: "http://example.org/sse"}}, gives: [transport-added security], back: [transport-removed]}
  - {set: {/transports/-: {type: sse, url: "http://localhost:8080/sse"}}, gives: [transport-added]}
  - {set: {/transports/-: {type: sse, url: "https://example.org/sse", cors: {allowedOrigins: ["*"]}}}, gives: [transport-added security]}
  - {set: {/transports/1/cors/allowedOrigins: ["*"]}, gives: [transport-origin-added security], back: [transport-origin-removed]}
  - {set: {/transports/1/cors/allowedOrigins: ["https://*.example.org"]}, gives: [transport-origin-added security]}
  - {set: {/transports/1/cors/allowedOrigins/0: "HTTPS://A.example.org:443"}, gives: []}
  - {drop: [/transports/1/cors], gives: [transport-origin-removed], back: [transport-origin-added]}
  - {set: {/transports/1/sse: true}, gives: [transport-feature-offered], back: [transport-feature-withdrawn]}

  # Headers, variables and arguments
  - {set: {/transports/1/headers/0/isSecret: false}, gives: [setting-no-longer-secret security], back: [setting-made-secret]}
  - {set: {/transports/1/headers/0/value: fixed}, gives: [setting-made-optional], back: [setting-made-required]}
  - {set: {/transports/1/headers/-: {name: X-Branch, isRequired: true, default: east}}, gives: [setting-added], back: [setting-removed]}
  - {set: {/transports/1/headers/1/default: "on"}, gives: [field-added], back: [field-removed]}
  - {set: {/transports/1/variables/branch/default: east}, gives: [setting-default-changed]}
  - {set: {/transports/1/variables/branch/isRequired: false}, gives: [field-changed], back: [field-changed]}
  - {set: {/transports/1/variables/branch/choices: [central, west]}, gives: [setting-choice-removed, setting-choice-added]}
  - {set: {/transports/1/variables/branch/description: Which branch}, gives: [wording-changed]}
  - {set: {/packaging/packages/0/environmentVariables/0/name: log_level}, gives: [setting-removed, setting-added]}

  # Auth
  - {drop: [/auth/schemes/env], gives: [auth-way-removed], back: [auth-way-added]}
  - {drop: [/auth], back: [auth-made-required]}
  - {first: {/auth: {schemes: {open: {type: none}}}}, drop: [/auth], gives: [], back: []}
  - set: {/auth/schemes/token: {type: env, variables: [{name: LIBRARY_TOKEN, isSecret: true, isRequired: true}]}}
    drop: [/auth/schemes/env]
    gives: [field-changed]
  - {set: {/auth/schemes/oauth/flows/authorizationCode/tokenUrl: "http://example.org/token"}, gives: [auth-setting-changed security]}
  - {set: {/auth/schemes/oauth/flows/authorizationCode/tokenUrl: "https://Example.org:443/token"}, gives: []}

  # The server
  - {set: {/x-mcpProtocolVersion: "2025-06-18"}, gives: [protocol-target-lowered], back: [protocol-target-raised]}
  - {drop: [/x-mcpProtocolVersion], gives: [field-removed], back: [field-added]}
  - {drop: [/capabilities/tasks], gives: [capability-withdrawn], back: [capability-declared]}
  - {set: {/capabilities/prompts: {listChanged: false}, /capabilities/experimental: {}}, gives: [], back: []}
  - {set: {/server/repository/url: "https://EXAMPLE.org/library", /server/repository/id: null}, gives: []}
  - {set: {/tools/0/icons: [], /tools/0/meta: {}}, gives: []}
  - {first: {/x-limit: 1}, set: {/x-limit: true}, gives: [field-changed]}
  - {first: {/x-steps: [a, b]}, set: {/x-steps: [b, a]}, gives: [field-changed]}
  - {first: {/x-team: {lead: null}}, set: {/x-team: {}}, gives: [field-edited]}
  - first: {/x-limit: {type: integer, maximum: 9}, /tools/0/inputSchema/properties/limit: {$ref: "#/x-limit"}}
    set: {/x-limit/maximum: 5}
    gives: [input-bound-tightened, field-changed]

compare/rich.server.yaml:
  - {set: {/packages/1/identifier: "example.org/library:2.0.0"}, gives: [field-changed]}
  - {set: {/packages/1/identifier: "example.org/library@sha256:0a1b"}, gives: [field-changed]}
  - {set: {/packages/1/identifier: "example.org/books:1.4.2"}, gives: [package-identifier-changed]}
  - first: {/packages/1/registryType: mcpb, /packages/1/fileSha256: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", /packages/1/identifier: "https://example.org/v1.4.2/a.mcpb"}
    set: {/packages/1/identifier: "https://example.org/v1.5.0/a.mcpb"}
    gives: [field-changed]
  - {set: {/packages/0/registryType: pypi}, gives: [package-removed, package-added]}
  - {set: {/packages/1/transport/type: sse}, gives: [transport-type-changed]}
  - {set: {/packages/1/transport: {type: stdio}}, gives: [transport-type-changed, field-removed]}
  - {set: {/packages/0/packageArguments/1/valueHint: directory}, gives: [field-changed]}
  - {set: {/packages/0/packageArguments/-: {type: positional, valueHint: name, isRequired: true}}, gives: [required-setting-added], back: [setting-removed]}
  - {set: {/remotes/0/headers/0/variables/card/isRequired: false}, gives: [setting-made-optional], back: [setting-made-required]}
  - {set: {/remotes/0/headers/-: {name: X-Pin, value: "{pin}", variables: {pin: {isRequired: true}}}}, gives: [required-setting-added]}

compare/rich.mcpdesc.yaml:
  # One edit is one change, in however many revisions it shows.
  - {set: {/tools/0/description: Find books.}, gives: [description-changed model-facing]}
  - {drop: [/tools/0], gives: [tool-removed], back: [tool-added]}
  - {set: {/components/schemas/Book/properties/isbn/maxLength: 13}, gives: [input-bound-tightened]}
  - {set: {/tools/0/protocolVersions: ["2025-11-25"]}, gives: [tool-removed], back: [tool-added]}
  - {set: {/tools/0/protocolVersions: ["2025-11-25", "2025-06-18"]}, gives: []}
  - {set: {/tools/2/inputSchema/properties/days/maximum: 7}, gives: [input-bound-tightened]}
  - {set: {/tools/2/inputSchema/properties/days/maximum: 7, /tools/3/inputSchema/properties/days/maximum: 7}, gives: [input-bound-tightened]}
  - {first: {/tools/3/deprecated: false}, drop: [/tools/2/protocolVersions, /tools/3], gives: [], back: []}
  - {drop: [/capabilities/0/logging], gives: [capability-withdrawn]}
  - {set: {/protocolVersions/-: "2026-07-28"}, first: {/tools/1/clientRequirements/roots: {}}, gives: [protocol-revision-added], back: [protocol-revision-dropped]}
  - first: {/tools/1/clientRequirements/roots: {}}
    set: {/protocolVersions/-: "2026-07-28", /tools/-: {name: reserve, protocolVersions: ["2026-07-28"], inputSchema: {type: object}}}
    gives: [protocol-revision-added, tool-added]
    back: [protocol-revision-dropped, tool-removed]

  # Security counts where it takes effect.
  - {set: {/security/0/oauth: [read, lend]}, gives: [auth-scope-required], back: [auth-scope-waived]}
  - {drop: [/security/1], gives: [auth-way-removed], back: [auth-way-added]}
  - {set: {/security/1/staff: []}, gives: [auth-way-removed], back: [auth-way-added]}
  - {set: {/security/-: {}}, gives: [auth-made-optional security], back: [auth-made-required]}
  - {set: {/transports/1/security: [{oauth: [read]}, {card: []}]}, drop: [/security], gives: [auth-respelled, auth-respelled]}
  - {set: {/transports/1/security: [{card: []}]}, gives: [auth-way-removed]}
  - {drop: [/transports/0/security], gives: [auth-made-required], back: [auth-made-optional security]}
  - {set: {/tools/1/security: []}, gives: [auth-made-optional security], back: [auth-made-required]}
  - {set: {/tools/0/security: [{oauth: [read]}, {card: []}]}, gives: [auth-made-required]}
  - {set: {/tools/-: {name: open, inputSchema: {type: object}, security: []}}, gives: [tool-added security]}
  - {set: {/securitySchemes/card/name: x-card, /securitySchemes/staff/scheme: Bearer}, gives: []}
  - set: {/securitySchemes/staff: {type: openIdConnect, openIdConnectUrl: "http://example.org/id"}}
    gives: [auth-way-removed, auth-way-added security]
  - {set: {/securitySchemes/card/in: query}, gives: [auth-setting-changed]}
  - {set: {/securitySchemes/spare: {type: http, scheme: basic}}, gives: [auth-unused-scheme-added], back: [auth-unused-scheme-removed]}

  # Client requirements and launch commands
  - {set: {/tools/0/clientRequirements: {roots: {listChanged: true}}}, gives: [client-capability-required], back: [client-capability-waived]}
  - {set: {/tools/1/clientRequirements/roots: {}}, gives: [client-capability-waived], back: [client-capability-required]}
  - {set: {/transports/0/args: [--quiet, serve]}, gives: [transport-command-changed]}
  - {set: {/transports/0/env/LOG_LEVEL: debug}, gives: [setting-default-changed]}
  - {drop: [/transports/0/env], gives: [setting-removed], back: [setting-added]}

compare/rich.mcpdesc-0.7.yaml:
  - {drop: [/security/0], gives: [auth-way-removed], back: [auth-way-added]}
  - {set: {/security/0/description: A token.}, gives: [wording-changed]}
  - {set: {/security/1/name: X-Member}, gives: [auth-setting-changed]}
  - {drop: [/tools/0], gives: [tool-removed], back: [tool-added]}
  - {drop: [/tools/0/inputSchema], gives: [tool-arguments-omitted], back: [tool-arguments-declared]}
  - first: {/tools/0/inputSchema: {type: object, properties: {phrase: {type: string}}, required: [phrase]}}
    drop: [/tools/0/inputSchema]
    gives: [tool-arguments-unknown unproven]
    back: [tool-arguments-declared, input-required-argument-added]
