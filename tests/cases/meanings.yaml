# Model-labelled, in the form of schemas.yaml: keywords, references and generators that it leaves out.

# One type, as different generators write it
- name: zod-and-pydantic
  relation: same
  old: {type: object, properties: {n: {type: integer, minimum: -9007199254740991, maximum: 9007199254740991}, s: {type: [string, "null"], enum: [a, b, null]}}, required: [n]}
  new: {$ref: "#/$defs/Model"}
  new_defs:
    Model: {title: Model, type: object, properties: {n: {title: N, type: integer}, s: {anyOf: [{$ref: "#/$defs/S"}, {type: "null"}], default: null}}, required: [n]}
    S: {title: S, type: string, enum: [a, b]}
- name: go-and-csharp-lists
  relation: same
  old: {type: ["null", array], items: {type: string}, additionalProperties: {not: {}}}
  new: {anyOf: [{type: array, items: {type: string}}, {type: "null"}], default: null}
- {name: closed-by-negation, relation: same, old: {type: object, properties: {a: true}, additionalProperties: {not: {}}}, new: {type: object, properties: {a: {}}, additionalProperties: false}}
- {name: zod-optional, relation: same, old: {anyOf: [{not: {}}, {type: string}]}, new: {type: string}}
- name: tagged-union-either-way
  relation: same
  old: {oneOf: [{$ref: "#/$defs/Cat"}, {$ref: "#/$defs/Dog"}], discriminator: {propertyName: pet}}
  old_defs:
    Cat: &cat {type: object, properties: {pet: {const: cat}, lives: {type: integer}}, required: [pet]}
    Dog: &dog {type: object, properties: {pet: {const: dog}, barks: {type: boolean}}, required: [pet]}
  new: {anyOf: [*dog, *cat]}
- name: common-part-moved-into-the-branches
  relation: same
  old: {type: object, properties: {id: {type: string}}, oneOf: [*cat, *dog]}
  new: {oneOf: [{allOf: [*cat, {properties: {id: {type: string}}}]}, {allOf: [*dog, {properties: {id: {type: string}}}]}]}
- {name: tuple-closed-two-ways, relation: same, old: {type: array, prefixItems: [{type: string}], items: false}, new: {type: array, prefixItems: [{type: string}], maxItems: 1}}

# Edits that cancel out
- {name: bound-beyond-the-enum, relation: same, old: {enum: [1, 2]}, new: {enum: [1, 2], maximum: 5}}
- {name: type-beside-the-enum, relation: narrower, old: {enum: [1, a]}, new: {enum: [1, a], type: string}}
- {name: range-split-in-two, relation: same, old: {type: integer, minimum: 0, maximum: 9}, new: {anyOf: [{type: integer, minimum: 0, maximum: 4}, {type: integer, minimum: 5, maximum: 9}]}}
- {name: items-of-an-empty-array, relation: same, old: {type: array, maxItems: 0, items: {type: string}}, new: {type: array, maxItems: 0, items: {type: integer}}}
- {name: length-implied-by-the-pattern, relation: same, old: {type: string, pattern: "^[a-z]{3}$"}, new: {type: string, pattern: "^[a-z]{3}$", maxLength: 3}}
- name: shared-definition-covered-in-one-use-only
  relation: narrower
  old: {type: object, properties: {a: {anyOf: [{$ref: "#/$defs/N"}, {type: integer}]}, b: {$ref: "#/$defs/N"}}}
  old_defs: {N: {type: integer, maximum: 9}}
  new: {type: object, properties: {a: {anyOf: [{$ref: "#/$defs/N"}, {type: integer}]}, b: {$ref: "#/$defs/N"}}}
  new_defs: {N: {type: integer, maximum: 5}}

# Conditions, maps and unevaluated*
- name: consequence-tightened
  relation: narrower
  old: {type: object, properties: {m: {enum: [a, b]}, n: {type: integer}}, if: {properties: {m: {const: b}}, required: [m]}, then: {properties: {n: {maximum: 9}}}}
  new: {type: object, properties: {m: {enum: [a, b]}, n: {type: integer}}, if: {properties: {m: {const: b}}, required: [m]}, then: {properties: {n: {maximum: 5}}}}
- {name: dependency-respelled, relation: same, old: {type: object, dependentRequired: {a: [b]}}, new: {type: object, dependentSchemas: {a: {required: [b]}}}}
- {name: key-pattern-values-narrowed, relation: narrower, old: {type: object, patternProperties: {"^x-": {type: number}}}, new: {type: object, patternProperties: {"^x-": {type: integer}}}}
- {name: key-pattern-narrowed, relation: narrower, old: {type: object, patternProperties: {"^[a-z]+$": {}}, additionalProperties: false}, new: {type: object, patternProperties: {"^[a-c]+$": {}}, additionalProperties: false}}
- name: unevaluated-as-additional
  relation: same
  old: {type: object, allOf: [{properties: {a: {type: string}}}], properties: {b: {type: string}}, unevaluatedProperties: false}
  new: {type: object, properties: {a: {type: string}, b: {type: string}}, additionalProperties: false}
- {name: unevaluated-beside-a-union, relation: narrower, old: {type: array}, new: {type: array, unevaluatedItems: {type: boolean}, anyOf: [{items: {type: string}}, true]}}
- name: unevaluated-beside-a-union-that-evaluates-nothing
  relation: same
  old: {type: object, properties: {a: {}, b: {}}, anyOf: [{required: [a]}, {required: [b]}], unevaluatedProperties: false}
  new: {type: object, properties: {a: {}, b: {}}, anyOf: [{required: [b]}, {required: [a]}], additionalProperties: false}
- {name: contains-counted, relation: narrower, old: {type: array, contains: {const: 1}}, new: {type: array, contains: {const: 1}, maxContains: 2}}
- {name: fractional-step, relation: narrower, old: {type: number, multipleOf: 0.01}, new: {type: number, multipleOf: 0.1}}
- {name: long-strings, relation: narrower, old: {type: string, maxLength: 65536}, new: {type: string, maxLength: 65535}}
- {name: many-distinct-items, relation: narrower, old: {type: array, items: {type: string}, uniqueItems: true}, new: {type: array, items: {type: string}, uniqueItems: true, maxItems: 200}}
- {name: gap-in-a-range, relation: narrower, old: {type: integer, minimum: 0, maximum: 900}, new: {type: integer, minimum: 0, maximum: 900, not: {const: 404}}}
- {name: lookahead-added, relation: narrower, old: {type: string, pattern: "^[a-z]+$"}, new: {type: string, pattern: "^(?!a)[a-z]+$", allOf: [{pattern: "^[a-z]+$"}]}}

# References
- {name: anchor, relation: narrower, old: {$ref: "#n"}, old_defs: {N: {$anchor: n, type: number}}, new: {$ref: "#n"}, new_defs: {N: {$anchor: n, type: integer}}}
- name: pointer-within-a-resource
  relation: narrower
  old: {$ref: "https://example.org/n"}
  old_defs: {T: {type: string}, N: {$id: "https://example.org/n", $ref: "#/$defs/T", $defs: {T: {type: number}}}}
  new: {$ref: "https://example.org/n"}
  new_defs: {T: {type: string}, N: {$id: "https://example.org/n", $ref: "#/$defs/T", $defs: {T: {type: integer}}}}
- {name: escaped-pointer, relation: same, old: {$ref: "#/$defs/a~1b%20c"}, old_defs: {a/b c: {type: string}}, new: {type: string}}
- name: dynamic-reference
  relation: narrower
  old: {$ref: "https://example.org/numbers"}
  old_defs:
    List: &list {$id: "https://example.org/list", type: array, items: {$dynamicRef: "#item"}, $defs: {Item: {$dynamicAnchor: item}}}
    Numbers: {$id: "https://example.org/numbers", $ref: list, $defs: {Item: {$dynamicAnchor: item, type: number}}}
  new: {$ref: "https://example.org/numbers"}
  new_defs:
    List: *list
    Numbers: {$id: "https://example.org/numbers", $ref: list, $defs: {Item: {$dynamicAnchor: item, type: integer}}}

# Witnesses that take some finding
- {name: distinct-dates, relation: narrower, old: {type: array, items: {format: date, type: string}, uniqueItems: true}, new: {type: array, items: {format: date, type: string}, uniqueItems: true, maxItems: 5}}
- {name: required-key-with-a-refused-name, relation: narrower, old: {type: object, required: [a, c], maxProperties: 2}, new: {type: object, required: [a, c], maxProperties: 2, propertyNames: {pattern: "^a"}}}
- {name: repeat-after-a-tuple, relation: narrower, old: {type: array, prefixItems: [{type: string}, {type: integer}], items: {type: object}}, new: {type: array, prefixItems: [{type: string}, {type: integer}], items: {type: object}, uniqueItems: true}}
