about: The new object has an asset and the old one none, and both are one remote object.
runs:
  - resources:
      - {label: b, type: policy}
  - resources:
      - {label: b, type: policy, asset: first text}
    replace:
      - b
