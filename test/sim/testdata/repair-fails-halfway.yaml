about: The create that repairs an object fails halfway, and its object must not pass for whole.
runs:
  - resources:
      - {label: a, type: vlan}
  - resources:
      - {label: a, type: vlan}
    replace:
      - a
    faults:
      - {call: create, skip: 1, effect: half-done}
