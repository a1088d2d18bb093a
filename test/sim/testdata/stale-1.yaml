about: SDKv2 returns the planned values with the error of an update that did nothing.
sdkv2: true
runs:
  - resources:
      - {label: a, type: server}
  - resources:
      - {label: a, type: server, size: 1}
    faults:
      - {call: update}
