# The secrets that an imported Vault object lacks. The provider does read those of vault_kv_secret and
# vault_generic_secret.
resources:
  # Every update writes a new version of the secret.
  vault_kv_secret_v2: {import: {overwritten: {data_json: [data_json_wo]}}}

  # Vault takes this config as a whole, and drops what a write leaves out.
  vault_kubernetes_auth_backend_config:
    import: {overwritten: {token_reviewer_jwt: [token_reviewer_jwt_wo]}}

  # Vault never returns the credentials that it uses for another service.
  vault_aws_auth_backend_client: {import: {unread: [secret_key]}}
  vault_aws_secret_backend: {import: {unread: [secret_key]}}
  vault_azure_auth_backend_config: {import: {unread: [client_secret]}}
  vault_azure_secret_backend: {import: {unread: [client_secret]}}
  vault_kubernetes_secret_backend: {import: {unread: [service_account_jwt]}}
  vault_ldap_auth_backend: {import: {unread: [bindpass]}}
  vault_nomad_secret_backend: {import: {unread: [token]}}
  vault_okta_auth_backend: {import: {unread: [api_token]}}
  vault_terraform_cloud_secret_backend: {import: {unread: [token]}}
