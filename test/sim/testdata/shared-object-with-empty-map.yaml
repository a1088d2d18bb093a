about: The old and the new resource have one object. A read gives one of them an empty map of tags, and the other none.
runs:
  - resources:
      - {label: a, type: policy}
  - resources:
      - {label: a, type: policy}
    replace: [a]
  - resources:
      - {label: a, type: policy, tags: {owner: ann}, ignoreChanges: [tags.owner]}
