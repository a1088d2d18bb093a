# What the Google provider's schema does not say about the order of a replacement, and about secrets.
resources:
  # Here `name` is a label. The key is `project_id`, which a delete never frees.
  google_project: {replace: createFirst}

  # The unique name is under another attribute than `name`, and the id has it among other text.
  google_artifact_registry_repository: {uniqueNames: [[repository_id, location, project]]}
  google_bigquery_dataset: {uniqueNames: [[dataset_id, project]]}
  google_bigquery_table: {uniqueNames: [[table_id, dataset_id, project]]}
  google_secret_manager_secret: {uniqueNames: [[secret_id, project]]}
  google_service_account: {uniqueNames: [[account_id, project]]}

  # These outputs are credentials, which the schema does not call sensitive.
  google_eventarc_channel: {fields: {activation_token: {secret: true}}}
  google_iam_workforce_pool_provider_scim_token: {fields: {security_token: {secret: true}}}
