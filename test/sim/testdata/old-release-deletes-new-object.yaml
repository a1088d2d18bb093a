about: With a new release, one plugin process creates the new object and another deletes the old one.
runs:
  - resources:
      - {label: a, type: policy}
  - release: 1
    resources:
      - {label: a, type: policy}
    replace: [a]
