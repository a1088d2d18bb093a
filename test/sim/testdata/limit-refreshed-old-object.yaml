about: A refresh of an old object finds the secret of the new one that overwrote it.
runs:
  - resources:
      - {label: a, type: policy}
  - resources:
      - {label: a, type: policy, token: short, trigger: 2}
      - {label: b, type: alias, link: a.arn}
  - resources:
      - {label: a, type: policy}
      - {label: b, type: alias, link: a.arn}
    refresh: true
