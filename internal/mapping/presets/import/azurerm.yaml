# The parts of an Azure object that can also be resources of their own.
resources:
  azurerm_virtual_network:
    import:
      managedBy:
        subnet: [{type: azurerm_subnet, link: virtual_network_name}]
        dns_servers: [{type: azurerm_virtual_network_dns_servers, link: virtual_network_id}]
  azurerm_network_security_group:
    import: {managedBy: {security_rule: [{type: azurerm_network_security_rule, link: network_security_group_name}]}}
  azurerm_route_table:
    import: {managedBy: {route: [{type: azurerm_route, link: route_table_name}]}}
  azurerm_key_vault:
    import: {managedBy: {access_policy: [{type: azurerm_key_vault_access_policy, link: key_vault_id}]}}
