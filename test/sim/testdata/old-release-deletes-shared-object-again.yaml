about: A failed run leaves the delete of a shared object to the former release. The way out must not repeat the harm.
runs:
  - resources:
      - {label: a, type: policy}
  - release: 2
    team: red
    resources:
      - {label: a, type: policy}
      - {label: b, type: server, link: a.arn}
    replace: [a]
