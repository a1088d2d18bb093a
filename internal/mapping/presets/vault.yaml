# What the Vault provider's schema does not say about the order of a replacement.
resources:
  # Here `name` is the role that issues the certificate, and a role issues any number of them.
  vault_pki_secret_backend_cert: {replace: createFirst}
  vault_pki_secret_backend_sign: {replace: createFirst}

  # A create overwrites what is at the path, and the id has the key among other text: auth/approle/role/web.
  vault_approle_auth_backend_role: {uniqueNames: [[role_name, backend, namespace]]}
  vault_aws_auth_backend_role: {uniqueNames: [[role, backend, namespace]]}
  vault_jwt_auth_backend_role: {uniqueNames: [[role_name, backend, namespace]]}
  vault_kubernetes_auth_backend_role: {uniqueNames: [[role_name, backend, namespace]]}
  vault_token_auth_backend_role: {uniqueNames: [[role_name, namespace]]}

  # A mount has one of each.
  vault_kv_secret_backend_v2: {uniqueNames: [[mount, namespace]]}
  vault_pki_secret_backend_config_urls: {uniqueNames: [[backend, namespace]]}
  vault_pki_secret_backend_crl_config: {uniqueNames: [[backend, namespace]]}

  # Only a mount's first root becomes its default issuer. Deleting that after a second is made leaves no default.
  vault_pki_secret_backend_root_cert: {uniqueNames: [[backend, namespace]]}

  # A role refuses a secret id that it has already.
  vault_approle_auth_backend_role_secret_id: {uniqueNames: [[secret_id, role_name, backend, namespace]]}

  # A group has one alias.
  vault_identity_group_alias: {uniqueNames: [canonical_id]}
