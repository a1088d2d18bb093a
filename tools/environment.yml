# The real programs that the live suite runs against.
channels: [conda-forge]
dependencies:
  - opentofu=1.11.5
  - terraform-provider-archive=2.8.0
  - terraform-provider-aws=6.46.0
  - terraform-provider-azurerm=4.74.0
  - terraform-provider-cloudinit=2.4.0
  - terraform-provider-external=2.4.0
  - terraform-provider-gitlab=16.4.1
  - terraform-provider-google=7.33.0
  - terraform-provider-http=3.6.0
  - terraform-provider-kubernetes=3.1.0
  - terraform-provider-local=2.9.0
  - terraform-provider-null=3.3.0
  - terraform-provider-postgresql=1.26.0
  - terraform-provider-random=3.9.0
  - terraform-provider-time=0.14.0
  - terraform-provider-tls=4.3.0
  - moto=5.1.22
  - flask
  - flask-cors
  - golangci-lint=2.12.2
  - goreleaser=2.11.2
  - actionlint=1.7.12
  - shellcheck=0.11.0
  - python-build
  - setuptools
