name: demo
runtime: yaml
description: A note and a checklist on disk, managed by a Terraform provider.

config:
  notes:folder:
    value: desk

resources:
  # An SDKv2 resource. It has no name here, so it gets a generated one.
  recipe:
    type: notes:Note
    properties:
      text: Pancakes need flour, eggs and milk.

  # A Plugin Framework resource, from the same binary.
  errands:
    type: notes:Checklist
    properties:
      name: errands
      items:
        - text: Read ${recipe.file}
        - text: Buy flour
          done: false

outputs:
  recipe: ${recipe.file}
