about: An error hook retries a failed update, with success.
runs:
  - resources:
      - {label: a, type: server}
  - resources:
      - {label: a, type: server, size: 1, retries: 1}
    faults:
      - {call: update}
