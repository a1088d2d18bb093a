about: An update writes a secret and its reply is lost. The next program drops that secret.
runs:
  - resources:
      - {label: c, type: task}
  - resources:
      - {label: c, type: task, token: lines}
    faults:
      - {call: update, effect: lost}
  - resources:
      - {label: c, type: task}
