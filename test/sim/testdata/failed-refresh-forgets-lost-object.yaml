about: A replacement loses its new object. A refresh then drops the old one from the state, and fails for the new one.
runs:
  - resources:
      - {label: a, type: route}
  - resources:
      - {label: a, type: route, mode: fast}
  - resources:
      - {label: a, type: route, mode: fast}
    refresh: true
    faults:
      - {call: read}
  - resources:
      - {label: a, type: route, mode: fast}
