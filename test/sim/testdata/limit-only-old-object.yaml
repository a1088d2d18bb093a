about: A refresh finds a dependent's new object gone while its old one waits to be deleted. Its parent is deleted first.
runs:
  - resources:
      - {label: a, type: vlan}
      - {label: b, type: server, parent: a}
  - resources:
      - {label: a, type: vlan}
      - {label: b, type: server, parent: a, mode: fast}
    faults:
      - {call: delete}
  - resources:
      - {label: a, type: vlan, mode: fast}
      - {label: b, type: server, parent: a, mode: fast}
    refresh: true
    drift:
      - {label: b, kind: delete}
