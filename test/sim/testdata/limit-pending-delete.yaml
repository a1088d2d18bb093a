about: The old object outlives a failed run, and the program goes back to its address.
runs:
  - resources:
      - {label: a, type: gateway}
  - resources:
      - {label: a, type: gateway, key: 1}
    faults:
      - {call: delete}
  - resources:
      - {label: a, type: gateway}
