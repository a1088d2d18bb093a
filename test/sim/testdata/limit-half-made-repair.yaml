about: A repair fails halfway, and so does the delete of what it made.
runs:
  - resources:
      - {label: d, type: alias}
  - resources:
      - {label: d, type: alias}
    replace: [d]
    faults:
      - {call: delete, skip: 1}
      - {call: create, skip: 1, effect: half-done}
