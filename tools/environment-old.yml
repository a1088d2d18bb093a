# Old provider binaries, for the tests that upgrade a stack.
channels: [conda-forge]
dependencies:
  - terraform-provider-aws=4.67.0
  - terraform-provider-random=2.3.0
