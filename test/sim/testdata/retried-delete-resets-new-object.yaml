about: The delete of a replaced object resets the new one and fails. The retry must not take that for how it was.
runs:
  - resources:
      - {label: a, type: setting, retries: 1}
  - resources:
      - {label: a, type: setting, mode: safe, retries: 1}
    faults:
      - {call: delete, effect: lost}
