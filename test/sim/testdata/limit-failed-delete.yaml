about: A delete-first removes the object and fails, and so does the read after it. The program then goes back.
runs:
  - resources:
      - {label: a, type: vlan}
  - resources:
      - {label: a, type: vlan, mode: fast}
    faults:
      - {call: delete, effect: lost}
      - {call: read}
  - resources:
      - {label: a, type: vlan}
