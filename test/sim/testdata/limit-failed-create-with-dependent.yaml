about: A lost create overwrites under another id, and a later run hands the old id to a new resource.
runs:
  - resources:
      - {label: a, type: route, replaceOnChanges: [size], import: true}
  - resources:
      - {label: a, type: route, replaceOnChanges: [size]}
    faults:
      - {call: create, effect: lost}
  - resources:
      - {label: a, type: route}
      - {label: b, type: route, link: a.id}
