about: A replacement's create overwrites the old object, and its reply is lost. The program then goes back.
runs:
  - resources:
      - {label: a, type: route}
  - resources:
      - {label: a, type: route, mode: fast}
    faults:
      - {call: create, effect: lost}
  - resources:
      - {label: a, type: route}
