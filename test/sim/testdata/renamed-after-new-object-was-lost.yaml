about: Deleting the old object took the new one along. The resource is then renamed, so nothing links the two.
runs:
  - resources:
      - {label: a, type: route}
  - resources:
      - {label: a, type: route}
    replace: [a]
  - resources:
      - {label: a, type: route, renames: 1}
