about: Each way to ask for a replacement, on an API whose create overwrites.
runs:
  - resources:
      - {label: a, type: vlan, replaceOnChanges: [size]}
      - {label: b, type: vlan, replaceWith: a}
  - resources:
      - {label: a, type: vlan, replaceOnChanges: [size], size: 1}
      - {label: b, type: vlan, replaceWith: a}
  - resources:
      - {label: a, type: vlan, size: 1, trigger: 1}
      - {label: b, type: vlan}
    replace: [b]
