about: A create writes a secret and its reply is lost. The next program drops that secret.
runs:
  - resources:
      - {label: a, type: vlan, mode: safe}
  - resources:
      - {label: a, type: vlan, token: lines}
    faults:
      - {call: create, effect: lost}
  - release: 2
    resources:
      - {label: a, type: vlan}
