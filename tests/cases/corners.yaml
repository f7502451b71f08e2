# Model-labelled, in the form of conventions.yaml: where conventions meet unions and conditions, and hard witnesses.

- name: unsent-pp-uneval
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, patternProperties: {^x: {type: [string, integer]}}, unevaluatedProperties: false}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {a: {type: string}, x1: {type: integer}}, patternProperties: {^x: {type: [string, integer]}}, unevaluatedProperties: false}}, required: [value]}
- name: unsent-addl-uneval
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: object, allOf: [{properties: {a: {type: string}}, additionalProperties: {type: [string, integer]}}], unevaluatedProperties: false}}, required: [value]}
  new: {type: object, properties: {value: {type: object, allOf: [{properties: {a: {type: string}, b: {type: integer}}, additionalProperties: {type: [string, integer]}}], unevaluatedProperties: false}}, required: [value]}
- name: unsent-ref-true
  side: input
  expect: additive
  old: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, additionalProperties: {allOf: [{}]}}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {a: {type: string}, b: {type: integer}}, additionalProperties: {allOf: [{}]}}}, required: [value]}
- name: unsent-cond-map
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, if: {required: [a]}, then: {additionalProperties: {type: string}}}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {a: {type: string}, b: {type: integer}}, if: {required: [a]}, then: {additionalProperties: {type: string}}}}, required: [value]}
- name: unsent-anyof-map
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, anyOf: [{additionalProperties: {type: string}}, {additionalProperties: {type: boolean}}]}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {a: {type: string}, b: {type: integer}}, anyOf: [{additionalProperties: {type: string}}, {additionalProperties: {type: boolean}}]}}, required: [value]}
- name: unsent-was-demanded
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, anyOf: [{required: [a]}, {required: [b]}]}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {a: {type: string}, b: {type: integer}}, anyOf: [{required: [a]}, {required: [b]}]}}, required: [value]}
- name: elsewhere
  side: input
  expect: breaking
  old: {type: object, properties: {value: {oneOf: [{type: object, properties: {k: {const: a}, x: {type: string}}, required: [k]}, {type: object, properties: {k: {const: b}}, required: [k]}]}}, required: [value]}
  new: {type: object, properties: {value: {oneOf: [{type: object, properties: {k: {const: a}}, required: [k]}, {type: object, properties: {k: {const: b}}, required: [k]}, {type: object, properties: {k: {const: c}, x: {type: string}}, required: [k]}]}}, required: [value]}
- name: rm-then-kept-else
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {k: {type: string}}, if: {properties: {k: {const: a}}}, then: {properties: {x: {type: string}, y: {type: string}}}, else: {properties: {x: {type: string}}}}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {k: {type: string}}, if: {properties: {k: {const: a}}}, then: {properties: {y: {type: string}}}, else: {properties: {x: {type: string}}}}}, required: [value]}
- name: rm-common
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {x: {type: string}}, oneOf: [{properties: {k: {const: a}, x: {maxLength: 5}}, required: [k]}, {properties: {k: {const: b}}, required: [k]}]}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {}, oneOf: [{properties: {k: {const: a}, x: {maxLength: 5}}, required: [k]}, {properties: {k: {const: b}}, required: [k]}]}}, required: [value]}
- name: rm-in-contains
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: array, contains: {type: object, properties: {a: {type: string}, b: {type: integer}}}}}, required: [value]}
  new: {type: object, properties: {value: {type: array, contains: {type: object, properties: {a: {type: string}}}}}, required: [value]}
- name: rm-under-changed-if
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {k: {type: string}}, if: {properties: {k: {enum: [a, b]}}}, then: {properties: {o: {properties: {p: {type: string}, q: {type: string}}}}}}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {k: {type: string}}, if: {properties: {k: {enum: [a]}}}, then: {properties: {o: {properties: {p: {type: string}}}}}}}, required: [value]}
- name: def-under-changed-if
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {k: {type: string}}, if: {properties: {k: {enum: [a]}}}, then: {properties: {n: {default: 1}}}}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {k: {type: string}}, if: {properties: {k: {enum: [a, b]}}}, then: {properties: {n: {default: 2}}}}}, required: [value]}
- name: rm-list-to-union
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {a: {type: string}, b: {type: string}}, required: [a]}}, required: [value]}
  new: {type: object, properties: {value: {anyOf: [{type: object, properties: {a: {type: string}}, required: [a]}, {type: object, properties: {b: {type: string}, c: {type: string}}, required: [c]}]}}, required: [value]}
- name: rm-last-untagged
  side: input
  expect: breaking
  old: {type: object, properties: {value: {anyOf: [{type: object, properties: {a: {type: string}}}, {type: object, properties: {z: {type: integer}}, required: [z]}]}}, required: [value]}
  new: {type: object, properties: {value: {anyOf: [{type: object, properties: {}}, {type: object, properties: {z: {type: integer}}, required: [z]}]}}, required: [value]}
- name: add-first-untagged
  side: input
  expect: additive
  old: {type: object, properties: {value: {anyOf: [{type: object, properties: {}}, {type: object, properties: {z: {type: integer}}, required: [z]}]}}, required: [value]}
  new: {type: object, properties: {value: {anyOf: [{type: object, properties: {a: {type: string}}}, {type: object, properties: {z: {type: integer}}, required: [z]}]}}, required: [value]}
- name: split-tag-default
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {k: {enum: [a, b]}, n: {type: integer, default: 1}}, required: [k]}}, required: [value]}
  new: {type: object, properties: {value: {oneOf: [{type: object, properties: {k: {const: a}, n: {type: integer, default: 1}}, required: [k]}, {type: object, properties: {k: {const: b}, n: {type: integer, default: 2}}, required: [k]}]}}, required: [value]}
- name: split-tag-rm
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {k: {enum: [a, b]}, n: {type: integer}}, required: [k]}}, required: [value]}
  new: {type: object, properties: {value: {oneOf: [{type: object, properties: {k: {const: a}, n: {type: integer}}, required: [k]}, {type: object, properties: {k: {const: b}}, required: [k]}]}}, required: [value]}
- name: split-tag-add
  side: input
  expect: additive
  old: {type: object, properties: {value: {type: object, properties: {k: {enum: [a, b]}}, required: [k]}}, required: [value]}
  new: {type: object, properties: {value: {oneOf: [{type: object, properties: {k: {const: a}, x: {type: integer}}, required: [k]}, {type: object, properties: {k: {const: b}, y: {type: integer}}, required: [k]}]}}, required: [value]}
- name: def-null-branch
  side: input
  expect: breaking
  old: {type: object, properties: {value: {anyOf: [{type: string}, {type: 'null', default: a}]}}, required: [value]}
  new: {type: object, properties: {value: {anyOf: [{type: string}, {type: 'null', default: b}]}}, required: [value]}
- name: safe-number-allof
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: number}}, required: [value]}
  new: {type: object, properties: {value: {allOf: [{type: number}, {maximum: 9007199254740991}]}}, required: [value]}
- name: pat-to-enum-wider
  side: input
  expect: additive
  old: {type: object, properties: {value: {type: string, pattern: ^(asc|desc)$}}, required: [value]}
  new: {type: object, properties: {value: {enum: [asc, desc, none]}}, required: [value]}
- name: pat-no-quote
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: '^[^<>]*$'}}, required: [value]}
- name: pat-no-semi
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string, minLength: 1}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: '^[^;&]+$'}}, required: [value]}
- name: pat-no-dotdot
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: '^(?![\s\S]*\.\.)'}}, required: [value]}
- name: pat-no-nul
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: '^[^\u0000]*$'}}, required: [value]}
- name: pat-no-comma
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: '^[^,]*$'}}, required: [value]}
- name: pat-reserved
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string, pattern: '^[a-z]+$'}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: '^(?!admin$)[a-z]+$'}}, required: [value]}
- name: fmt-date-year
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string, format: date}}, required: [value]}
  new: {type: object, properties: {value: {type: string, format: date, pattern: ^20}}, required: [value]}
- name: fmt-host-max
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string, format: hostname}}, required: [value]}
  new: {type: object, properties: {value: {type: string, format: hostname, maxLength: 100}}, required: [value]}
- name: fmt-email-254
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string, format: email}}, required: [value]}
  new: {type: object, properties: {value: {type: string, format: email, maxLength: 100}}, required: [value]}
- name: uniq-pat
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: array, uniqueItems: true, items: {type: string, format: uri}, maxItems: 10}}, required: [value]}
  new: {type: object, properties: {value: {type: array, uniqueItems: true, items: {type: string, format: uri}, maxItems: 5}}, required: [value]}
- name: add-in-contains
  side: input
  expect: additive
  old: {type: object, properties: {value: {type: array, contains: {type: object, properties: {a: {type: string}}}}}, required: [value]}
  new: {type: object, properties: {value: {type: array, contains: {type: object, properties: {a: {type: string}, b: {type: integer}}}}}, required: [value]}
- name: conditions-8
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {k: {enum: ['0', '1', '2', '3', '4', '5', '6', '7']}}, required: [k], allOf: [{if: {type: object, properties: {k: {const: '0'}}}, then: {required: [n0]}}, {if: {type: object, properties: {k: {const: '1'}}}, then: {required: [n1]}}, {if: {type: object, properties: {k: {const: '2'}}}, then: {required: [n2]}}, {if: {type: object, properties: {k: {const: '3'}}}, then: {required: [n3]}}, {if: {type: object, properties: {k: {const: '4'}}}, then: {required: [n4]}}, {if: {type: object, properties: {k: {const: '5'}}}, then: {required: [n5]}}, {if: {type: object, properties: {k: {const: '6'}}}, then: {required: [n6]}}, {if: {type: object, properties: {k: {const: '7'}}}, then: {required: [n7]}}]}
  new: {type: object, properties: {k: {enum: ['0', '1', '2', '3', '4', '5', '6', '7']}}, required: [k], allOf: [{if: {type: object, properties: {k: {const: '0'}}}, then: {required: [n0]}}, {if: {type: object, properties: {k: {const: '1'}}}, then: {required: [n1]}}, {if: {type: object, properties: {k: {const: '2'}}}, then: {required: [n2]}}, {if: {type: object, properties: {k: {const: '3'}}}, then: {required: [n3]}}, {if: {type: object, properties: {k: {const: '4'}}}, then: {required: [n4]}}, {if: {type: object, properties: {k: {const: '5'}}}, then: {required: [n5]}}, {if: {type: object, properties: {k: {const: '6'}}}, then: {required: [n6]}}, {if: {type: object, properties: {k: {const: '7'}}}, then: {required: [n7, z]}}]}
- name: pat-len1000-reversed
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string, pattern: '^.{1,1000}$'}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: '^.{1,500}$'}}, required: [value]}
- name: pat-enum
  side: input
  expect: harmless
  old: {type: object, properties: {value: {type: string, pattern: ^(asc|desc)$}}, required: [value]}
  new: {type: object, properties: {value: {enum: [asc, desc]}}, required: [value]}
- name: pat-enum-reversed
  side: input
  expect: harmless
  old: {type: object, properties: {value: {enum: [asc, desc]}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: ^(asc|desc)$}}, required: [value]}
- name: pat-any
  side: input
  expect: harmless
  old: {type: object, properties: {value: {type: string}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: .*}}, required: [value]}
- name: pat-any-reversed
  side: input
  expect: harmless
  old: {type: object, properties: {value: {type: string, pattern: .*}}, required: [value]}
  new: {type: object, properties: {value: {type: string}}, required: [value]}
- name: pat-nonblank
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string, minLength: 1}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: \S}}, required: [value]}
- name: pat-word
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string, pattern: id}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: \bid\b}}, required: [value]}
- name: fmt-date-pat
  side: input
  expect: harmless
  old: {type: object, properties: {value: {type: string, format: date}}, required: [value]}
  new: {type: object, properties: {value: {type: string, format: date, pattern: '^\d{4}-\d{2}-\d{2}$'}}, required: [value]}
- name: fmt-date-pat-reversed
  side: input
  expect: harmless
  old: {type: object, properties: {value: {type: string, format: date, pattern: '^\d{4}-\d{2}-\d{2}$'}}, required: [value]}
  new: {type: object, properties: {value: {type: string, format: date}}, required: [value]}
- name: fmt-date-pat2
  side: input
  expect: additive
  old: {type: object, properties: {value: {type: string, format: date}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: '^\d{4}-\d{2}-\d{2}$'}}, required: [value]}
- name: fmt-uuid-pat
  side: input
  expect: additive
  old: {type: object, properties: {value: {type: string, format: uuid}}, required: [value]}
  new: {type: object, properties: {value: {type: string, pattern: '^[0-9a-fA-F-]{36}$'}}, required: [value]}
- name: arr-uniq-uuid-reversed
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: array, items: {type: string, format: uuid}, uniqueItems: true}}, required: [value]}
  new: {type: object, properties: {value: {type: array, items: {type: string, format: uuid}, uniqueItems: true, maxItems: 50}}, required: [value]}
- name: arr-uniq-email-reversed
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: array, items: {type: string, format: email}, uniqueItems: true, maxItems: 20}}, required: [value]}
  new: {type: object, properties: {value: {type: array, items: {type: string, format: email}, uniqueItems: true, maxItems: 10}}, required: [value]}
- name: arr-uniq-obj-reversed
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: array, items: {type: object, properties: {id: {type: integer}}, required: [id], additionalProperties: false}, uniqueItems: true}}, required: [value]}
  new: {type: object, properties: {value: {type: array, items: {type: object, properties: {id: {type: integer}}, required: [id], additionalProperties: false}, uniqueItems: true, maxItems: 20}}, required: [value]}
- name: map-max-pat-reversed
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: object, propertyNames: {pattern: '^[a-z_]+$'}}}, required: [value]}
  new: {type: object, properties: {value: {type: object, propertyNames: {pattern: '^[a-z_]+$'}, maxProperties: 50}}, required: [value]}
- name: f-uri-template
  side: input
  expect: breaking
  witness: true
  old: {type: object, properties: {value: {type: string}}, required: [value]}
  new: {type: object, properties: {value: {type: string, format: uri-template}}, required: [value]}
- name: ext-oneof-desc
  side: input
  expect: cosmetic
  old: {type: object, properties: {value: {description: a, oneOf: [{$ref: u.json}, {type: string}]}}, required: [value]}
  new: {type: object, properties: {value: {description: b, oneOf: [{$ref: u.json}, {type: string}]}}, required: [value]}
- name: ext-uneval-desc
  side: input
  expect: cosmetic
  old: {type: object, properties: {value: {type: object, $ref: u.json, description: a, unevaluatedProperties: false}}, required: [value]}
  new: {type: object, properties: {value: {type: object, $ref: u.json, description: b, unevaluatedProperties: false}}, required: [value]}
