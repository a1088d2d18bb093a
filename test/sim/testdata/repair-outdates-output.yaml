about: A repair gives an object another ARN, and a later run adds a resource that takes it.
runs:
  - resources:
      - {label: b, type: policy}
  - resources:
      - {label: b, type: policy}
    replace:
      - b
  - resources:
      - {label: b, type: policy}
      - {label: d, type: vlan, link: b.arn}
