about: A renamed resource is targeted, and a resource that used to depend on it is not.
runs:
  - resources:
      - {label: a, type: task}
      - {label: b, type: vlan, parent: a}
  - resources:
      - {label: a, type: task, renames: 1}
      - {label: b, type: vlan}
    target: [a]
