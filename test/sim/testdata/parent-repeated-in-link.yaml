about: A resource leaves its parent, whose id another input holds too.
runs:
  - resources:
      - {label: a, type: task}
      - {label: b, type: record, named: true, parent: a, link: a.id}
  - resources:
      - {label: a, type: task}
      - {label: b, type: record, named: true, link: a.id}
