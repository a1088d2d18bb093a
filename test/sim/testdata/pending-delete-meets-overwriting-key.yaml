about: The delete of an old object must not take each new object at its key.
runs:
  - resources:
      - {label: d, type: route}
  - resources:
      - {label: d, type: route, mode: fast}
  - release: 1
    resources:
      - {label: a, type: gateway, trigger: 1}
      - {label: d, type: route, link: a.arn}
  - resources:
      - {label: d, type: route, mode: fast}
  - resources:
      - {label: a, type: gateway, trigger: 1}
      - {label: d, type: route, link: a.arn}
  - resources:
      - {label: a, type: gateway}
      - {label: d, type: route}
