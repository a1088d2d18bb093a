about: A delete-first takes along a resource that the program has dropped, of a provider's former release.
runs:
  - resources:
      - {label: a, type: gateway}
      - {label: b, type: policy, replaceWith: a}
  - release: 1
    resources:
      - {label: a, type: gateway, key: 1}
    faults:
      - {call: create, effect: half-done}
