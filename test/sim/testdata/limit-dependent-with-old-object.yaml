about: A delete-first meets a dependent whose old object is still to be deleted.
runs:
  - resources:
      - {label: b, type: vlan}
      - {label: c, type: route, link: b.etag}
      - {label: d, type: gateway, parent: c}
  - resources:
      - {label: b, type: vlan}
      - {label: c, type: route, mode: fast, link: b.etag}
      - {label: d, type: gateway}
  - resources:
      - {label: b, type: vlan, size: 3, replaceOnChanges: [size]}
      - {label: c, type: route}
