about: The former release refreshes an old object, and prints a warning with the new one's secret.
runs:
  - resources:
      - {label: a, type: policy}
  - release: 1
    resources:
      - {label: a, type: policy}
    replace:
      - a
  - resources:
      - {label: a, type: policy, token: newline}
