about: A repair fails. The next run has an edit and no refresh, and its update does not send the lost file again.
runs:
  - resources:
      - {label: b, type: setting}
  - resources:
      - {label: b, type: setting, size: 1, asset: first text}
    replace: [b]
    faults:
      - {call: update}
  - resources:
      - {label: b, type: setting, asset: first text}
