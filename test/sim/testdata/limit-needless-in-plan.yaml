about: The plan deletes c first, along with b. Then b stays, and c would be deleted at the end.
runs:
  - resources:
      - {label: a, type: task}
      - {label: b, type: vlan, parent: a}
      - {label: c, type: task, parent: b}
  - resources:
      - {label: a, type: task, mode: safe}
      - {label: b, type: vlan, parent: a}
    savedPlan: true
