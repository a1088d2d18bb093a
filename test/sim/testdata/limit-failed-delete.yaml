about: A delete-first removes the object and fails. The program then goes back.
runs:
  - resources:
      - {label: a, type: vlan}
  - resources:
      - {label: a, type: vlan, mode: fast}
    faults:
      - {call: delete, effect: lost}
  - resources:
      - {label: a, type: vlan}
