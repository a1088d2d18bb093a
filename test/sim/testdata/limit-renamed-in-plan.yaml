about: A resource is renamed and deleted first, under a saved plan.
runs:
  - resources:
      - {label: a, type: vlan}
  - resources:
      - {label: a, type: vlan, mode: fast, renames: 1}
    savedPlan: true
