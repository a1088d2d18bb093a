about: A dependent's delete fails in a delete-first, and the program has dropped that dependent.
runs:
  - resources:
      - {label: a, type: record, mode: fast}
      - {label: c, type: bucket, parent: a}
  - resources:
      - {label: a, type: record, deleteBeforeReplace: true}
    faults:
      - {call: delete, effect: half-done}
      - {call: read, skip: 1}
  - resources:
      - {label: a, type: record, mode: fast}
      - {label: c, type: bucket, parent: a}
