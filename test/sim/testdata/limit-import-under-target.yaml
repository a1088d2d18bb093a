about: An import depends on a new resource that --target leaves out.
runs:
  - resources:
      - {label: a, type: server}
      - {label: b, type: server, link: a.etag, import: true}
    target: [c]
