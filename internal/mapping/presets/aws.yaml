# What the AWS provider's schema does not say about the order of a replacement, and about secrets.
#
# A key of several attributes counts only if the program sets the first. The others say where that one is unique:
# a name is listed with `region`, since another region may reuse it.
resources:
  # Pulumi's own AWS package always deletes these first, and programs rely on that. The new object of each would
  # collide with the old one, or take its place and then be deleted with it.
  aws_api_gateway_integration: {replace: deleteFirst}
  aws_cloudwatch_log_subscription_filter: {replace: deleteFirst}
  aws_ec2_transit_gateway_vpc_attachment: {replace: deleteFirst}
  aws_ecr_lifecycle_policy: {replace: deleteFirst}
  aws_efs_mount_target: {replace: deleteFirst}
  aws_iam_account_alias: {replace: deleteFirst}
  aws_iam_group_policy_attachment: {replace: deleteFirst, uniqueNames: [[policy_arn, group]]}
  aws_iam_policy_attachment: {replace: deleteFirst, uniqueNames: [policy_arn]}
  aws_iam_role_policy_attachment: {replace: deleteFirst}
  aws_iam_user_policy_attachment: {replace: deleteFirst}
  aws_security_group_rule: {replace: deleteFirst}

  # A region has one of each, whatever it is called or holds.
  aws_config_configuration_recorder: {replace: deleteFirst}
  aws_config_delivery_channel: {replace: deleteFirst}
  aws_ebs_default_kms_key: {replace: deleteFirst}
  aws_securityhub_account: {replace: deleteFirst}

  # Each create adds a version to a series, so the old and the new version can both exist.
  aws_batch_job_definition: {replace: createFirst}
  aws_ecs_task_definition: {replace: createFirst}
  aws_lambda_layer_version: {replace: createFirst}
  aws_secretsmanager_secret_version: {replace: createFirst}

  # AWS assigns the id, and `name` is a label that several objects may share.
  aws_amplify_app: {replace: createFirst}
  aws_api_gateway_api_key: {replace: createFirst}
  aws_api_gateway_rest_api: {replace: createFirst}
  aws_api_gateway_usage_plan: {replace: createFirst}
  aws_api_gateway_vpc_link: {replace: createFirst}
  aws_apigatewayv2_api: {replace: createFirst}
  aws_apigatewayv2_vpc_link: {replace: createFirst}
  aws_appsync_graphql_api: {replace: createFirst}
  aws_athena_named_query: {replace: createFirst}
  aws_cognito_user_pool: {replace: createFirst}
  aws_cognito_user_pool_client: {replace: createFirst}
  aws_datasync_task: {replace: createFirst}
  aws_dx_connection: {replace: createFirst}
  aws_ec2_managed_prefix_list: {replace: createFirst}
  aws_emr_cluster: {replace: createFirst}
  aws_gamelift_build: {replace: createFirst}
  aws_gamelift_fleet: {replace: createFirst}
  aws_kms_grant: {replace: createFirst}
  aws_organizations_account: {replace: createFirst}
  aws_ram_resource_share: {replace: createFirst}
  aws_route53_resolver_endpoint: {replace: createFirst}
  aws_route53_resolver_rule: {replace: createFirst}
  aws_route53_zone: {replace: createFirst}
  aws_ssm_activation: {replace: createFirst, fields: {activation_code: {secret: true}}}
  aws_ssm_maintenance_window: {replace: createFirst}
  aws_ssm_maintenance_window_task: {replace: createFirst}
  aws_ssm_patch_baseline: {replace: createFirst}

  # Here `name` is the document that the association runs.
  aws_ssm_association: {replace: createFirst}

  # The unique name is under another attribute than `name`.
  aws_cloudwatch_composite_alarm: {uniqueNames: [[alarm_name, region]]}
  aws_cloudwatch_event_target: {uniqueNames: [[target_id, rule, event_bus_name, region]]}
  aws_cloudwatch_metric_alarm: {uniqueNames: [[alarm_name, region]]}
  aws_codedeploy_deployment_config: {uniqueNames: [[deployment_config_name, region]]}
  aws_codedeploy_deployment_group: {uniqueNames: [[deployment_group_name, app_name, region]]}
  aws_db_instance: {uniqueNames: [[identifier, region]]}
  aws_efs_file_system: {uniqueNames: [[creation_token, region]]}
  aws_eks_fargate_profile: {uniqueNames: [[fargate_profile_name, cluster_name, region]]}
  aws_eks_node_group: {uniqueNames: [[node_group_name, cluster_name, region]]}
  aws_elasticache_cluster: {uniqueNames: [[cluster_id, region]]}
  aws_elasticache_replication_group: {uniqueNames: [[replication_group_id, region]]}
  aws_elasticsearch_domain: {uniqueNames: [[domain_name, region]]}
  aws_iam_openid_connect_provider: {uniqueNames: [url]}
  aws_iam_service_linked_role: {uniqueNames: [[aws_service_name, custom_suffix]]}
  aws_iam_virtual_mfa_device: {uniqueNames: [virtual_mfa_device_name]}
  aws_key_pair: {uniqueNames: [[key_name, region]]}
  aws_lambda_function: {uniqueNames: [[function_name, region]]}
  aws_lambda_permission: {uniqueNames: [[statement_id, function_name, qualifier, region]]}
  aws_mq_broker: {uniqueNames: [[broker_name, region]]}
  aws_msk_cluster: {uniqueNames: [[cluster_name, region]]}
  aws_msk_replicator: {uniqueNames: [[replicator_name, region]]}
  aws_msk_serverless_cluster: {uniqueNames: [[cluster_name, region]]}
  aws_opensearch_domain: {uniqueNames: [[domain_name, region]]}
  aws_s3_bucket: {uniqueNames: [bucket]}

  # The name is unique only in a parent, which the id does not show. A move to another parent can create first.
  aws_api_gateway_authorizer: {uniqueNames: [[name, rest_api_id]]}
  aws_api_gateway_model: {uniqueNames: [[name, rest_api_id]]}
  aws_api_gateway_request_validator: {uniqueNames: [[name, rest_api_id]]}
  aws_apigatewayv2_authorizer: {uniqueNames: [[name, api_id]]}
  aws_apigatewayv2_model: {uniqueNames: [[name, api_id]]}
  aws_apigatewayv2_stage: {uniqueNames: [[name, api_id]]}
  aws_appautoscaling_policy: {uniqueNames: [[name, resource_id, scalable_dimension, service_namespace, region]]}
  aws_appautoscaling_scheduled_action:
    uniqueNames: [[name, resource_id, scalable_dimension, service_namespace, region]]
  aws_autoscaling_lifecycle_hook: {uniqueNames: [[name, autoscaling_group_name, region]]}
  aws_autoscaling_policy: {uniqueNames: [[name, autoscaling_group_name, region]]}
  aws_autoscaling_schedule: {uniqueNames: [[scheduled_action_name, autoscaling_group_name, region]]}
  aws_backup_selection: {uniqueNames: [[name, plan_id]]}
  aws_cloudwatch_event_rule: {uniqueNames: [[name, event_bus_name, region]]}
  aws_cloudwatch_log_metric_filter: {uniqueNames: [[name, log_group_name, region]]}
  aws_cloudwatch_log_stream: {uniqueNames: [[name, log_group_name, region]]}
  aws_ecs_service: {uniqueNames: [[name, cluster, region]]}
  aws_lambda_alias: {uniqueNames: [[name, function_name, region]]}
  aws_security_group: {uniqueNames: [[name, vpc_id, region]]}
  aws_service_discovery_service: {uniqueNames: [[name, namespace_id]]}
  aws_ses_event_destination: {uniqueNames: [[name, configuration_set_name, region]]}
  aws_ses_receipt_rule: {uniqueNames: [[name, rule_set_name, region]]}

  # The name is unique in the account, though the id also holds the path.
  aws_iam_policy: {uniqueNames: [name]}

  # The key is a place in a parent, which the id does not show, or shows among other text.
  aws_alb_listener: {uniqueNames: [[load_balancer_arn, port]]}
  aws_alb_listener_rule: {uniqueNames: [[priority, listener_arn]]}
  aws_api_gateway_base_path_mapping: {uniqueNames: [[domain_name, domain_name_id, base_path, region]]}
  aws_api_gateway_gateway_response: {uniqueNames: [[rest_api_id, response_type]]}
  aws_api_gateway_integration_response: {uniqueNames: [[rest_api_id, resource_id, http_method, status_code]]}
  aws_api_gateway_method: {uniqueNames: [[rest_api_id, resource_id, http_method]]}
  aws_api_gateway_method_response: {uniqueNames: [[rest_api_id, resource_id, http_method, status_code]]}
  aws_api_gateway_resource: {uniqueNames: [[rest_api_id, parent_id, path_part]]}
  aws_api_gateway_stage: {uniqueNames: [[rest_api_id, stage_name]]}
  aws_apigatewayv2_api_mapping: {uniqueNames: [[domain_name, api_mapping_key, region]]}
  aws_apigatewayv2_route: {uniqueNames: [[api_id, route_key]]}
  aws_db_instance_role_association: {uniqueNames: [[db_instance_identifier, feature_name, region]]}
  aws_ec2_transit_gateway_route: {uniqueNames: [[transit_gateway_route_table_id, destination_cidr_block]]}
  aws_eks_pod_identity_association: {uniqueNames: [[cluster_name, namespace, service_account, region]]}
  aws_lambda_function_url: {uniqueNames: [[function_name, qualifier, region]]}
  aws_lb_listener: {uniqueNames: [[load_balancer_arn, port]]}
  aws_lb_listener_rule: {uniqueNames: [[priority, listener_arn]]}
  aws_network_acl_rule: {uniqueNames: [[network_acl_id, rule_number, egress]]}
  aws_route:
    uniqueNames: [[route_table_id, destination_cidr_block, destination_ipv6_cidr_block, destination_prefix_list_id]]
  aws_s3_bucket_object: {uniqueNames: [[bucket, key]]}
  aws_s3_object: {uniqueNames: [[bucket, key]]}
  aws_s3_object_copy: {uniqueNames: [[bucket, key]]}

  # The object is a link between others. AWS refuses the same link twice, or answers with the one that exists.
  aws_alb_target_group_attachment: {uniqueNames: [[target_group_arn, target_id, port]]}
  aws_autoscaling_attachment: {uniqueNames: [[autoscaling_group_name, elb, lb_target_group_arn, region]]}
  aws_lambda_event_source_mapping:
    uniqueNames: [[function_name, event_source_arn, self_managed_event_source, topics, queues, region]]
  aws_lb_target_group_attachment: {uniqueNames: [[target_group_arn, target_id, port]]}
  aws_sns_topic_subscription: {uniqueNames: [[topic_arn, protocol, endpoint]]}
  aws_vpc_endpoint_route_table_association: {uniqueNames: [[vpc_endpoint_id, route_table_id]]}
  aws_vpc_endpoint_subnet_association: {uniqueNames: [[vpc_endpoint_id, subnet_id]]}
  aws_vpc_security_group_egress_rule:
    uniqueNames:
      - [security_group_id, ip_protocol, from_port, to_port, cidr_ipv4, cidr_ipv6, prefix_list_id,
        referenced_security_group_id]
  aws_vpc_security_group_ingress_rule:
    uniqueNames:
      - [security_group_id, ip_protocol, from_port, to_port, cidr_ipv4, cidr_ipv6, prefix_list_id,
        referenced_security_group_id]

  # The object is a list of links. Deleting the old list removes those that the new one has too.
  aws_iam_group_membership: {uniqueNames: [group]}
  aws_iam_user_group_membership: {uniqueNames: [user]}

  # A parent has one of each. A second is refused, or overwrites the first and is then deleted with it.
  aws_ec2_transit_gateway_route_table_association: {uniqueNames: [transit_gateway_attachment_id]}
  aws_egress_only_internet_gateway: {uniqueNames: [vpc_id]}
  aws_eks_identity_provider_config: {uniqueNames: [[cluster_name, region]]}
  aws_elasticsearch_domain_policy: {uniqueNames: [[domain_name, region]]}
  aws_internet_gateway: {uniqueNames: [vpc_id]}
  aws_main_route_table_association: {uniqueNames: [vpc_id]}
  aws_network_acl_association: {uniqueNames: [subnet_id]}
  aws_opensearch_domain_policy: {uniqueNames: [[domain_name, region]]}
  aws_route53_query_log: {uniqueNames: [zone_id]}
  aws_route_table_association: {uniqueNames: [subnet_id, gateway_id]}
  aws_s3_bucket_accelerate_configuration: {uniqueNames: [bucket]}
  aws_s3_bucket_acl: {uniqueNames: [bucket]}
  aws_s3_bucket_cors_configuration: {uniqueNames: [bucket]}
  aws_s3_bucket_lifecycle_configuration: {uniqueNames: [bucket]}
  aws_s3_bucket_logging: {uniqueNames: [bucket]}
  aws_s3_bucket_notification: {uniqueNames: [bucket]}
  aws_s3_bucket_object_lock_configuration: {uniqueNames: [bucket]}
  aws_s3_bucket_ownership_controls: {uniqueNames: [bucket]}
  aws_s3_bucket_policy: {uniqueNames: [bucket]}
  aws_s3_bucket_public_access_block: {uniqueNames: [bucket]}
  aws_s3_bucket_replication_configuration: {uniqueNames: [bucket]}
  aws_s3_bucket_request_payment_configuration: {uniqueNames: [bucket]}
  aws_s3_bucket_server_side_encryption_configuration: {uniqueNames: [bucket]}
  aws_s3_bucket_versioning: {uniqueNames: [bucket]}
  aws_s3_bucket_website_configuration: {uniqueNames: [bucket]}
  aws_ssm_default_patch_baseline: {uniqueNames: [[operating_system, region]]}
  aws_vpc_dhcp_options_association: {uniqueNames: [vpc_id]}
  aws_vpn_gateway: {uniqueNames: [vpc_id]}
  aws_wafv2_web_acl_association: {uniqueNames: [resource_arn]}

  # An address, a device or a gateway has one holder at a time, so the old holder must let go first.
  aws_eip_association: {uniqueNames: [allocation_id, public_ip]}
  aws_instance: {uniqueNames: [[private_ip, subnet_id]]}
  aws_internet_gateway_attachment: {uniqueNames: [internet_gateway_id, vpc_id]}
  aws_nat_gateway: {uniqueNames: [allocation_id]}
  aws_nat_gateway_eip_association: {uniqueNames: [allocation_id]}
  aws_network_interface_attachment: {uniqueNames: [network_interface_id, [instance_id, device_index]]}
  aws_subnet: {uniqueNames: [[cidr_block, vpc_id]]}
  aws_volume_attachment: {uniqueNames: [volume_id, [instance_id, device_name]]}
  aws_vpn_gateway_attachment: {uniqueNames: [vpn_gateway_id, vpc_id]}

  # These outputs are credentials, which the schema does not call sensitive. So is an activation's code, above.
  aws_api_gateway_usage_plan_key: {fields: {value: {secret: true}}}
  aws_lightsail_bucket_access_key: {fields: {secret_access_key: {secret: true}}}
  aws_lightsail_key_pair: {fields: {private_key: {secret: true}}}
