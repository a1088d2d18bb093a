about: The former release reads the shared object, and must not print its warning about a secret that it has not seen.
runs:
  - resources:
      - {label: a, type: setting}
  - resources:
      - {label: a, type: setting, mode: fast}
    faults:
      - {call: create, skip: 1}
  - release: 1
    resources:
      - {label: a, type: setting, token: newline}
