about: A lost create overwrites a singleton, and the next program updates another of its settings.
runs:
  - resources:
      - {label: a, type: setting}
  - resources:
      - {label: a, type: setting, mode: safe}
    faults:
      - {call: create, effect: lost}
  - resources:
      - {label: a, type: setting, token: short}
