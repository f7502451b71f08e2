# Model-labelled, in the form of conventions.yaml: breaks that look like the three which `tolerant` lets pass.

- name: t-close-map
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, additionalProperties: {type: string}}}, required: [value]}
  new: {type: object, properties: {value: {type: object, additionalProperties: false}}, required: [value]}
- name: t-close-map2
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, additionalProperties: {type: string}}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, additionalProperties: false}}, required: [value]}
- name: t-close-required
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, required: [b]}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, required: [b], additionalProperties: false}}, required: [value]}
- name: t-close-branch-props
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, anyOf: [{properties: {b: {type: string}}, required: [b]}, {properties: {c: {type: string}}, required: [c]}]}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, anyOf: [{properties: {b: {type: string}}, required: [b]}, {properties: {c: {type: string}}, required: [c]}], additionalProperties: false}}, required: [value]}
- name: t-close-then-props
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, if: {required: [a]}, then: {properties: {b: {type: string}}}}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {a: {type: string}}, if: {required: [a]}, then: {properties: {b: {type: string}}}, additionalProperties: false}}, required: [value]}
- name: t-close-hides
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {id: {anyOf: [{type: integer}, {type: number}]}, id_opts: {type: object, properties: {a: {type: string}}}}}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {id: {oneOf: [{type: integer}, {type: number}]}, id_opts: {type: object, properties: {a: {type: string}}, additionalProperties: false}}}}, required: [value]}
- name: t-close-hides2
  side: input
  expect: breaking
  old: {type: object, properties: {value: {type: object, properties: {q: {type: string}}, anyOf: [{properties: {q: {maxLength: 5}}}, {properties: {q: {minLength: 3}}}]}}, required: [value]}
  new: {type: object, properties: {value: {type: object, properties: {q: {type: string}}, additionalProperties: false, oneOf: [{properties: {q: {maxLength: 5}}}, {properties: {q: {minLength: 3}}}]}}, required: [value]}
- name: t-enum-null
  side: output
  expect: breaking
  old: {type: object, properties: {value: {type: string, enum: [a, b]}}, required: [value]}
  new: {type: object, properties: {value: {type: [string, 'null'], enum: [a, b, null]}}, required: [value]}
- name: t-enum-type
  side: output
  expect: breaking
  old: {type: object, properties: {value: {type: string, enum: [a, b]}}, required: [value]}
  new: {type: object, properties: {value: {type: integer, enum: [1, 2]}}, required: [value]}
