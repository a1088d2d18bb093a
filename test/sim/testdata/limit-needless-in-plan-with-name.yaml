about: The plan replaces c along with b, under a new name. Then b stays, and c keeps its name.
runs:
  - resources:
      - {label: a, type: task}
      - {label: b, type: vlan, parent: a}
      - {label: c, type: bucket, parent: b}
  - resources:
      - {label: a, type: task, mode: safe}
      - {label: b, type: vlan, parent: a}
      - {label: c, type: bucket, parent: b}
    savedPlan: true
