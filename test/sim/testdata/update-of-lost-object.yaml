about: A replacement under --replace overwrites with another id, and a later run updates the resource.
runs:
  - resources:
      - {label: c, type: route}
  - resources:
      - {label: c, type: route}
    replace:
      - c
  - resources:
      - {label: b, type: network}
      - {label: c, type: route, link: b.id}
    faults:
      - {call: create}
