about: One failed validation must not leave the object without its generated name.
runs:
  - resources:
      - {label: b, type: network}
    savedPlan: true
    faults:
      - {call: validate, inPreview: true}
