about: The resource gets another name while its old object, which has another id and the same key, waits to be deleted.
runs:
  - resources:
      - {label: a, type: route}
  - resources:
      - {label: a, type: route, mode: safe}
  - resources:
      - {label: a, type: route, mode: safe, renames: 1}
