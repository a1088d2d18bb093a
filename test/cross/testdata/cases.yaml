# The fixed cross-tests. schema.go lists the words of a schema, and docs/testing.md says how to add a case.

- name: update-then-replace
  sdk: framework
  schema: {size: number, zone: string replace, url: string computed}
  inputs: [{size: 1, zone: a}, {size: 2, zone: a}, {size: 2, zone: b}]

- name: legacy-update-then-replace
  sdk: sdkv2
  schema: {size: number, zone: string required replace, url: string computed}
  inputs: [{size: 1, zone: a}, {size: 2, zone: a}, {size: 2, zone: b}]

- name: replace-path-that-did-not-change
  sdk: bare
  schema: {note: string, region: string computed replace}
  inputs: [{note: a}, {note: b}]

- name: defaults
  sdk: framework
  schema: {retry: number default, rule: {set nested: {port: number, mode: string default}}}
  inputs: [{rule: [{port: 1}]}, {retry: 5, rule: [{port: 1, mode: x}]}, {rule: [{port: 1}, {port: 2}]}]

- name: legacy-defaults
  sdk: sdkv2
  schema: {retry: number default, rule: {list block max1: {mode: string default}}}
  inputs: [{rule: [{}]}, {retry: 5, rule: [{mode: x}]}, {}]

- name: removed-inputs
  sdk: framework
  schema:
    plain: string
    sticky: string optional computed keep
    limit: {nested optional computed: {low: number, uid: string computed}}
  inputs: [{plain: a, sticky: b, limit: {low: 1}}, {}]

- name: null-and-empty
  sdk: framework
  schema: {item: list string, label: map string, note: string}
  inputs: [{}, {item: [], label: {}, note: ""}, {item: [a, null], label: {x: null}}, {}]

- name: legacy-null-and-empty
  sdk: sdkv2
  schema: {item: list string, label: map string, note: string, rule: {list block max1: {port: number}}}
  inputs: [{}, {item: [], label: {}, note: "", rule: [{}]}, {}]

- name: every-block-nesting
  sdk: bare
  schema:
    one: {block: {size: number}}
    always: {block group: {size: number}}
    row: {list block: {size: number}}
    member: {set block: {size: number}}
    keyed: {map block: {size: number, uid: string computed}}
  inputs:
    - {}
    - {one: {}, row: "?", member: "?", keyed: "?"}
    - {one: {}, always: {size: 1}, row: [{}], member: [{size: 2}], keyed: {a.b: {size: 3}}}

- name: set-order-and-repeats
  sdk: framework
  schema: {tag: set string, port: set number}
  inputs: [{tag: [c, a, b], port: [10, 9]}, {tag: [b, a, c, a], port: [9, 10]}, {tag: [d, c, a, b]}]

- name: set-block-with-computed-field
  sdk: framework
  schema: {rule: {set block: {port: number, uid: string computed keep, host: set string}}}
  inputs:
    - {rule: [{port: 80, host: [a, b]}, {port: 443}]}
    - {rule: [{port: 443}, {port: 80, host: [b, a]}]}
    - {rule: [{port: 22}, {port: 80, host: [a, b]}, {port: 443}]}

- name: legacy-set-block-with-computed-field
  sdk: sdkv2
  schema: {rule: {set block: {port: number, uid: string computed, host: set string}}}
  inputs:
    - {rule: [{port: 80, host: [a, b]}, {port: 443}]}
    - {rule: [{port: 22}, {port: 80, host: [b, a]}, {port: 443}]}

- name: legacy-unknown-blocks
  sdk: sdkv2
  schema:
    rule: {list block min1: {port: number required}}
    limit: {list block max1: {size: number}}
    member: {set block: {host: string}}
    label: map string
  inputs:
    - {rule: "?", limit: "?", member: [{host: "?"}, {host: "?"}], label: {a: "?"}}
    - {rule: [{port: 1}], limit: [{size: 2}], member: [{host: a}], label: {a: b}}
    - {rule: "?", limit: "?", member: "?", label: "?"}

- name: unknown-that-turns-out-unchanged
  sdk: framework
  schema: {parent: string replace, url: string computed keep}
  inputs: [{parent: a}, {parent: "?"}, {parent: a}]

- name: nested-collections-and-tuples
  sdk: bare
  schema:
    grid: list list string
    zone: {map list object: {max_age: number}}
    pair: {tuple: {t0: string, t1: number}}
  inputs:
    - {grid: [[a], []], zone: {snake_key: [{max_age: 1}], __x: []}, pair: [a, 1]}
    - {grid: [[a, b]], zone: {snake_key: [{}]}, pair: [a, null]}

- name: dynamic-values
  sdk: framework
  schema: {body: dynamic, result: dynamic computed keep}
  inputs: [{}, {body: x}, {body: [a, b]}, {body: {inner_key: ["?"]}}, {body: {inner_key: [1, a, null]}}, {}]

- name: conversions
  sdk: framework
  schema: {size: number, note: string, live: bool}
  inputs: [{size: "9007199254740995", note: 7, live: "true"}, {size: 0.1}, {size: ""}, {size: "0.10"}]

- name: inputs-that-the-core-refuses
  sdk: bare
  schema: {size: number required, limit: {list block max1: {low: number}}}
  inputs: [{}, {size: 1, sise: 2}, {size: [1]}, {size: 1, limit: [{}, {}]}, {size: 1}]

- name: sensitive-values
  sdk: framework
  schema: {token: string computed sensitive, user: {set nested: {login: string, pass: string sensitive}}}
  inputs: [{user: [{login: a, pass: b}]}, {user: [{login: a, pass: c}]}]

- name: failed-create-then-failed-update
  sdk: framework
  schema: {note: string, url: string computed}
  inputs: [{note: fail}, {note: a}, {note: fail}, {note: b}]

- name: legacy-failed-create
  sdk: sdkv2
  schema: {note: string}
  inputs: [{note: fail}, {note: a}]

- name: order-of-sets-of-objects
  sdk: bare
  schema: {flag: set list bool, size: set list number}
  inputs: [{flag: [[], [true], [null], [false]], size: [[1], [10], [1000000000000000], [12], [0.00001], ["9007199254740995"]]}]

- name: unknown-element-of-a-nested-attribute
  sdk: framework
  schema:
    row: {list nested: {zone: string replace, uid: string computed}}
    member: {set nested: {port: number}}
    keyed: {map nested: {port: number}}
  inputs:
    - {row: ["?"], member: ["?"], keyed: {a: "?"}}
    - {row: [{zone: a}], member: [{port: 1}], keyed: {a: {port: 1}}}
    - {row: ["?", "?"], member: ["?", {port: 1}], keyed: {a: "?", b: "?"}}

- name: legacy-set-whose-order-changes-in-a-refresh
  sdk: sdkv2
  schema: {rule: {set object: {host: string, path: string}}, limit: {set block max1: {inner: {list block: {size: number}}}}}
  inputs: [{rule: [{host: b, path: a}, {path: b}], limit: [{}]}, {rule: [{host: b, path: a}, {path: b}], limit: [{}]}]

- name: computed-set-inside-a-set
  sdk: framework
  schema: {rule: {set block: {port: number, host: set string computed}}}
  inputs: [{rule: [{port: 1}]}]

- name: set-element-that-gains-nested-items
  sdk: bare
  schema:
    rule:
      set block:
        uid: string computed
        row: {list block: {size: number}}
        limit: {nested: {low: number}}
        keyed: {map nested: {low: number}}
  inputs:
    - {rule: [{row: [{size: 1}], keyed: {}}]}
    - {rule: [{row: [{size: 1}, {size: 2}], limit: {low: 1}, keyed: {a: {low: 1}}}]}
    - {rule: [{row: [{size: 1}], limit: {low: 1}, keyed: {a: {low: 1}}}]}

- name: legacy-upgrade-that-changes-the-state
  sdk: sdkv2
  schema: {note: string, tag: set string required}
  inputs: [{note: a, tag: []}, {note: b, tag: []}]

- name: failed-update-that-took-effect
  sdk: framework
  schema: {note: string, body: dynamic}
  inputs: [{note: a}, {note: fail}, {note: fail}, {note: fail, body: {a: null, b: "?"}}]

- name: replace-path-that-is-null-on-one-side-and-missing-on-the-other
  sdk: bare
  schema: {limit: {nested: {low: number replace}}, row: {list block: {zone: string replace}}}
  inputs: [{}, {limit: {}}, {limit: {}, row: [{}]}]

- name: write-only
  sdk: framework
  schema: {password: string writeonly, revision: number, url: string computed}
  inputs: [{password: a, revision: 1}, {password: b, revision: 1}, {password: "?", revision: 2}, {password: b, revision: 2}]

- name: legacy-write-only-in-a-block
  sdk: sdkv2
  schema: {user: {list block: {login: string, key: string writeonly}}}
  inputs: [{user: [{login: a, key: x}]}, {user: [{login: a, key: y}]}, {user: [{login: b, key: y}]}]

- name: ignored-until-a-replacement
  sdk: framework
  schema: {size: number, label: map string, zone: string replace}
  ignore: [[size], [label, a.b]]
  inputs:
    - {size: 1, label: {a.b: x, k: x}, zone: a}
    - {size: 2, label: {a.b: y, k: x}, zone: a}
    - {size: 2, label: {a.b: y, k: y}, zone: a}
    - {size: 3, label: {a.b: z, k: y}, zone: b}

- name: new-release-with-an-identity
  sdk: framework
  schema: {size: number, zone: string replace, url: string computed keep}
  identity: true
  upgradeAfter: 2
  inputs: [{size: 1, zone: a}, {size: 1, zone: b}, {size: 2, zone: b}]

- name: legacy-new-release
  sdk: sdkv2
  schema: {size: number, url: string computed}
  identity: true
  upgradeAfter: 2
  inputs: [{size: 1}, {size: 2}]
