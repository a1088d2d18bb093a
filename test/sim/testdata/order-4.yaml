about: A forced replacement keeps the key of an API whose create overwrites.
runs:
  - resources:
      - {label: a, type: vlan}
      - {label: b, type: policy}
  - resources:
      - {label: a, type: vlan, mode: fast}
      - {label: b, type: policy, mode: fast}
