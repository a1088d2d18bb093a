about: The plan deletes c first, along with b. Then b stays, and c has an edit of its own.
runs:
  - resources:
      - {label: a, type: task}
      - {label: b, type: vlan, parent: a}
      - {label: c, type: bucket, parent: b}
  - resources:
      - {label: a, type: task, mode: safe}
      - {label: b, type: vlan, parent: a}
      - {label: c, type: bucket, named: true}
    savedPlan: true
