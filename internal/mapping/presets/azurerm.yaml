# What the Azure provider's schema does not say about secrets.
resources:
  # These outputs are credentials, which the schema does not call sensitive.
  azurerm_data_factory_integration_runtime_self_hosted:
    fields:
      primary_authorization_key: {secret: true}
      secondary_authorization_key: {secret: true}
