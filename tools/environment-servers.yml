# Vault and a Kubernetes API server, with their providers. They have an environment of their own, so that a change here
# does not have the large one solved again.
channels: [conda-forge]
dependencies:
  - etcd=3.4.16
  - kubernetes-server=1.34.3
  - terraform-provider-helm=3.1.2
  - terraform-provider-vault=5.9.0
  - vault=2.0.1
