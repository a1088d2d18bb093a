about: The record's parent is made again under its old id, so the two records collide after all.
runs:
  - resources:
      - {label: a, type: vlan}
      - {label: b, type: record, named: true, parent: a}
  - resources:
      - {label: a, type: vlan}
      - {label: b, type: record, named: true, parent: a, mode: fast}
    refresh: true
    drift:
      - {label: a, kind: delete}
