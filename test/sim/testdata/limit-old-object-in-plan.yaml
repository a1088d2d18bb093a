about: A saved plan shows a delete-first that turns out needless, beside an old object's delete.
runs:
  - resources:
      - {label: c, type: policy}
  - resources:
      - {label: a, type: task}
      - {label: c, type: policy, parent: a, trigger: 1}
  - resources:
      - {label: a, type: task, trigger: 3}
      - {label: c, type: policy, parent: a, trigger: 1}
    savedPlan: true
