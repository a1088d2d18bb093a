# yaml-language-server: $schema=../../trestle.schema.json
# These rules lie over those in trestle.derived.jsonl, which `trestle derive` makes from the official package's schema.
name: aws
version: 7.31.0
upstream: {source: hashicorp/aws, version: 6.46.0}

incumbentInputs: true
autoName: {optionalOnly: true}

groups:
  # Check stores tagsAll, as the official package does. Upstream works it out by itself, as under Terraform.
  - resources: ["aws_*"]
    rule: {idSeparator: ",", idSkipsEmpty: true, fields: {tags_all: {storeOnly: true}}}

  # The official package patches these defaults into upstream, so its schema does not show them.
  # Upstream's own is "Managed by Terraform", and a change of it replaces a parameter group.
  - resources:
      - aws_cloudfront_origin_access_control
      - aws_docdb_cluster_parameter_group
      - aws_memorydb_cluster
      - aws_memorydb_parameter_group
      - aws_memorydb_subnet_group
      - aws_neptune_cluster_parameter_group
      - aws_neptune_parameter_group
    rule: {fields: {description: {default: {value: Managed by Pulumi}}}}

  # A policy that is given as an object is stored as its JSON text.
  - resources:
      - aws_ecr_lifecycle_policy
      - aws_ecr_registry_policy
      - aws_ecr_repository_policy
      - aws_iam_group_policy
      - aws_iam_policy
      - aws_iam_role_policy
      - aws_iam_user_policy
      - aws_s3_bucket
      - aws_s3_bucket_policy
      - aws_sns_topic_policy
      - aws_sqs_queue_policy
    rule: {fields: {policy: {storeAsJSON: true}}}
  - resources: [aws_elasticsearch_domain, aws_elasticsearch_domain_policy]
    rule: {fields: {access_policies: {storeAsJSON: true}}}
  - resources: [aws_cloudwatch_log_resource_policy]
    rule: {fields: {policy_document: {storeAsJSON: true}}}

  # Generated names that several resources share. 4096 is the most that a mapping allows, and stands for no limit.
  - resources: [aws_appsync_datasource, aws_appsync_function, aws_athena_database]
    rule: {fields: {name: {autoName: {separator: _, weak: true}}}}
  - resources: [aws_lex_bot, aws_lex_bot_alias, aws_lex_intent, aws_lex_slot_type]
    rule:
      fields:
        name:
          autoName: &letters
            {separator: _, randomLength: 8, charset: abcdefghijklmnopqrstuvwxyz, maxLength: 4096, weak: true}
  - resources: [aws_glue_catalog_database, aws_glue_catalog_table]
    rule: {fields: {name: {autoName: {<<: *letters, stemTransform: lower}}}}
  - resources: [aws_msk_cluster, aws_msk_serverless_cluster]
    rule: {fields: {cluster_name: {autoName: true}}}
  - resources: [aws_s3_bucket_object, aws_s3_object]
    rule: {fields: {key: {autoName: {randomLength: 0, maxLength: 4096, weak: true}}}}

resources:
  # Generated names. Every other input called `name` gets the logical name, a dash and seven hex digits.
  aws_backup_restore_testing_plan: {id: [name], fields: {name: {autoName: {separator: _}}}}
  aws_cloudwatch_event_rule: {fields: {name: {autoName: {maxLength: 64}, conflictsWith: [name_prefix]}}}
  aws_cloudwatch_event_target: {fields: {target_id: {autoName: true}}}
  aws_cloudwatch_metric_alarm: {fields: {alarm_name: {autoName: true}}}
  aws_codedeploy_deployment_config:
    fields: {deployment_config_name: {autoName: {maxLength: 100, separator: _, weak: true}}}
  aws_db_instance:
    fields:
      identifier:
        autoName: {separator: "", when: {input: engine, contains: sqlserver, randomLength: 3, maxLength: 15}}
        conflictsWith: [identifier_prefix]
  aws_directory_service_directory: {fields: {name: {autoName: false}}}
  aws_efs_file_system: {fields: {creation_token: {autoName: true}}}
  aws_eks_fargate_profile: {fields: {fargate_profile_name: {autoName: true}}}
  aws_eks_node_group: {fields: {node_group_name: {autoName: true, conflictsWith: [node_group_name_prefix]}}}
  aws_elastic_beanstalk_environment: {fields: {name: {autoName: {maxLength: 40}}}}
  aws_elasticache_cluster: {fields: {cluster_id: {autoName: {maxLength: 50, stemTransform: lower}}}}
  aws_elasticache_replication_group: {fields: {replication_group_id: {autoName: {maxLength: 40, stemTransform: lower}}}}
  aws_elasticsearch_domain: {fields: {domain_name: {autoName: {maxLength: 28, stemTransform: lower}}}}
  aws_iam_role:
    dropWarnings: [inline_policy is deprecated, managed_policy_arns is deprecated]
    fields:
      name: {autoName: {maxLength: 64}, conflictsWith: [name_prefix]}
      inline_policy.name: {autoName: {maxLength: 128}}
      assume_role_policy: {storeAsJSON: true}
  aws_iot_topic_rule: {fields: {name: {autoName: {randomLength: 0, maxLength: 4096}}}}
  aws_key_pair: {fields: {key_name: {autoName: true, conflictsWith: [key_name_prefix]}}}
  aws_kms_alias: {fields: {name: {autoName: {maxLength: 238, prefix: alias/}, conflictsWith: [name_prefix]}}}
  aws_lambda_function:
    # A function that was imported can be managed without its code.
    dropErrors: ["one of `filename,image_uri,s3_bucket` must be specified"]
    fields: {function_name: {autoName: {maxLength: 64}}}
  aws_lambda_permission: {fields: {statement_id: {autoName: {maxLength: 100}, conflictsWith: [statement_id_prefix]}}}
  aws_lb_target_group: {fields: {name: {autoName: {maxLength: 32}, conflictsWith: [name_prefix]}}}
  aws_mq_broker: {fields: {broker_name: {autoName: {maxLength: 55}}}}
  aws_opensearch_domain: {fields: {domain_name: {autoName: true}}}
  aws_route53_record: {fields: {name: {autoName: false}}}
  aws_s3_bucket: &bucket
    fields:
      bucket: {autoName: {maxLength: 63, stemTransform: lower}, conflictsWith: [bucket_prefix], csharpName: BucketName}
  aws_s3_bucket_v2_compat: *bucket
  aws_sns_topic:
    fields: {name: {autoName: {maxLength: 80, when: {input: fifo_topic, suffix: .fifo}}, conflictsWith: [name_prefix]}}
  aws_sqs_queue:
    fields: {name: {autoName: {maxLength: 80, when: {input: fifo_queue, suffix: .fifo}}, conflictsWith: [name_prefix]}}

  # What the official package's other patches to upstream do.
  aws_eks_cluster:
    extraInputs: {default_addons_to_remove: {list: true}}
    fields: {default_addons_to_remove: {deprecated: It has no effect. Set bootstrapSelfManagedAddons instead.}}
  aws_launch_configuration: {fields: {associate_public_ip_address: {default: {value: false}}}}
  aws_s3_bucket_object: {dropWarnings: [Use the aws_s3_object resource, use the aws_s3_object resource]}

  # Ids of the Plugin Framework resources that have none of their own. The rest of those have "missing ID".
  aws_api_gateway_rest_api_put: {id: [rest_api_id]}
  aws_appsync_api: {id: [api_id]}
  aws_appsync_channel_namespace: {id: [api_id, name]}
  aws_athena_capacity_reservation: {id: [name]}
  aws_backup_restore_testing_selection: {id: [name, restore_testing_plan_name], idSeparator: ":"}
  aws_bedrock_guardrail: {id: [guardrail_id, version], idSeparator: __}
  aws_bedrock_guardrail_version: {id: [guardrail_arn, version]}
  aws_chatbot_slack_channel_configuration: {id: [configuration_name]}
  aws_chatbot_teams_channel_configuration: {id: [configuration_name]}
  aws_cloudfrontkeyvaluestore_keys_exclusive: {id: [key_value_store_arn]}
  aws_cloudwatch_contributor_managed_insight_rule: {id: [arn]}
  aws_cloudwatch_log_anomaly_detector: {id: [arn]}
  aws_cloudwatch_log_delivery_destination: {id: [name]}
  aws_cloudwatch_log_delivery_destination_policy: {id: [delivery_destination_name]}
  aws_cloudwatch_log_delivery_source: {id: [name]}
  aws_cloudwatch_log_index_policy: {id: [log_group_name]}
  aws_cognito_log_delivery_configuration: {id: [user_pool_id]}
  aws_cognito_managed_login_branding: {id: [user_pool_id, managed_login_branding_id]}
  aws_connect_phone_number_contact_flow_association: {id: [phone_number_id, instance_id], idSeparator: __}
  aws_controltower_baseline: {id: [arn]}
  aws_datazone_asset_type: {id: [domain_identifier, name], idSeparator: __}
  aws_datazone_environment_blueprint_configuration: {id: [domain_id, environment_blueprint_id], idSeparator: __}
  aws_datazone_form_type: {id: [domain_identifier, name, revision], idSeparator: __}
  aws_dsql_cluster: {id: [identifier]}
  aws_dsql_cluster_peering: {id: [identifier]}
  aws_ec2_default_credit_specification: {id: [instance_family]}
  aws_ecr_account_setting: {id: [name]}
  aws_fsx_s3_access_point_attachment: {id: [name]}
  aws_glue_catalog_table_optimizer: {id: [catalog_id, database_name, table_name, type], idSeparator: __}
  aws_guardduty_member_detector_feature: {id: [detector_id, account_id, name]}
  aws_iam_group_policies_exclusive: {id: [group_name]}
  aws_iam_group_policy_attachments_exclusive: {id: [group_name]}
  aws_iam_role_policies_exclusive: {id: [role_name]}
  aws_iam_role_policy_attachments_exclusive: {id: [role_name]}
  aws_iam_user_policies_exclusive: {id: [user_name]}
  aws_iam_user_policy_attachments_exclusive: {id: [user_name]}
  aws_inspector2_filter: {id: [arn]}
  aws_lakeformation_lf_tag_expression: {id: [catalog_id, name], idSeparator: __}
  aws_lambda_function_recursion_config: {id: [function_name]}
  aws_lambda_runtime_management_config: {id: [function_name, qualifier], idSeparator: __}
  aws_media_packagev2_channel_group: {id: [name]}
  aws_memorydb_multi_region_cluster: {id: [multi_region_cluster_name]}
  aws_nat_gateway_eip_association: {id: [nat_gateway_id, allocation_id]}
  aws_network_interface_permission: {id: [network_interface_permission_id]}
  aws_networkfirewall_vpc_endpoint_association: {id: [vpc_endpoint_association_arn]}
  aws_notifications_channel_association: {id: [notification_configuration_arn, arn], idSeparator: __}
  aws_notifications_event_rule: {id: [arn]}
  aws_notifications_notification_configuration: {id: [arn]}
  aws_notifications_notification_hub: {id: [notification_hub_region]}
  aws_notificationscontacts_email_contact: {id: [arn]}
  aws_opensearch_authorize_vpc_endpoint_access: {id: [domain_name]}
  aws_pinpoint_email_template: {id: [template_name]}
  aws_prometheus_query_logging_configuration: {id: [workspace_id]}
  aws_prometheus_workspace_configuration: {id: [workspace_id]}
  aws_quicksight_account_settings: {id: [aws_account_id]}
  aws_quicksight_custom_permissions: {id: [aws_account_id, custom_permissions_name]}
  aws_quicksight_ip_restriction: {id: [aws_account_id]}
  aws_quicksight_key_registration: {id: [aws_account_id]}
  aws_quicksight_role_custom_permission: {id: [aws_account_id, namespace, role]}
  aws_quicksight_role_membership: {id: [aws_account_id, namespace, role, member_name]}
  aws_quicksight_user_custom_permission: {id: [aws_account_id, namespace, user_name]}
  aws_rds_instance_state: {id: [identifier]}
  aws_rds_shard_group: {id: [db_shard_group_identifier]}
  aws_redshift_integration: {id: [arn]}
  aws_rekognition_stream_processor: {id: [name]}
  aws_resiliencehub_resiliency_policy: {id: [arn]}
  aws_route53_records_exclusive: {id: [zone_id]}
  aws_route53domains_domain: {id: [domain_name]}
  aws_s3_bucket_metadata_configuration: {id: [bucket]}
  aws_s3control_directory_bucket_access_point_scope: {id: [name, account_id]}
  aws_s3tables_namespace:
    id: [table_bucket_arn, namespace]
    idSeparator: ";"
    fields: {namespace: {csharpName: NameSpace}}
  aws_s3tables_table: {id: [table_bucket_arn, namespace, name], idSeparator: ";"}
  aws_s3tables_table_bucket: {id: [arn]}
  aws_s3tables_table_bucket_policy: {id: [table_bucket_arn]}
  aws_s3tables_table_policy: {id: [table_bucket_arn, namespace, name], idSeparator: ";"}
  aws_servicecatalogappregistry_attribute_group_association: {id: [application_id, attribute_group_id]}
  aws_timestreamquery_scheduled_query: {id: [arn]}
  aws_vpc_endpoint_private_dns: {id: [vpc_endpoint_id]}
  aws_vpc_endpoint_service_private_dns_verification: {id: [service_id]}
  aws_vpc_route_server: {id: [route_server_id]}
  aws_vpc_route_server_endpoint: {id: [route_server_endpoint_id]}
  aws_vpc_route_server_peer: {id: [route_server_peer_id]}
  aws_vpc_route_server_vpc_association: {id: [route_server_id, vpc_id]}
  aws_wafv2_api_key: {id: [scope], fields: {api_key: {csharpName: Key}}}
  aws_wafv2_web_acl_rule_group_association: {id: [web_acl_arn, rule_name]}
  aws_workspacesweb_browser_settings: {id: [browser_settings_arn]}
  aws_workspacesweb_browser_settings_association: {id: [browser_settings_arn, portal_arn]}
  aws_workspacesweb_data_protection_settings: {id: [data_protection_settings_arn]}
  aws_workspacesweb_data_protection_settings_association: {id: [data_protection_settings_arn, portal_arn]}
  aws_workspacesweb_identity_provider: {id: [identity_provider_arn]}
  aws_workspacesweb_ip_access_settings: {id: [ip_access_settings_arn]}
  aws_workspacesweb_ip_access_settings_association: {id: [ip_access_settings_arn, portal_arn]}
  aws_workspacesweb_network_settings: {id: [network_settings_arn]}
  aws_workspacesweb_network_settings_association: {id: [network_settings_arn, portal_arn]}
  aws_workspacesweb_portal: {id: [portal_arn]}
  aws_workspacesweb_session_logger: {id: [session_logger_arn]}
  aws_workspacesweb_session_logger_association: {id: [session_logger_arn, portal_arn]}
  aws_workspacesweb_trust_store: {id: [trust_store_arn]}
  aws_workspacesweb_trust_store_association: {id: [trust_store_arn, portal_arn]}
  aws_workspacesweb_user_access_logging_settings: {id: [user_access_logging_settings_arn]}
  aws_workspacesweb_user_access_logging_settings_association: {id: [user_access_logging_settings_arn, portal_arn]}
  aws_workspacesweb_user_settings: {id: [user_settings_arn]}
  aws_workspacesweb_user_settings_association: {id: [user_settings_arn, portal_arn]}
  aws_xray_resource_policy: {id: [policy_name]}

  # Names in .NET, where a property cannot have the name of its class.
  aws_acmpca_certificate: {fields: {certificate: {csharpName: CertificateDetails}}}
  aws_acmpca_policy: {fields: {policy: {csharpName: PolicyDetails}}}
  aws_api_gateway_domain_name: {fields: {domain_name: {csharpName: Domain}}}
  aws_apigatewayv2_domain_name: {fields: {domain_name: {csharpName: Domain}}}
  aws_appsync_domain_name: {fields: {domain_name: {csharpName: Name}}}
  aws_autoscaling_group_tag: {fields: {tag: {csharpName: TagDetails}}}
  aws_backup_global_settings: {fields: {global_settings: {csharpName: GlobalSettingsList}}}
  aws_bcmdataexports_export: {fields: {export: {csharpName: ExportDetails}}}
  aws_cloudfront_monitoring_subscription:
    fields: {monitoring_subscription: {csharpName: MonitoringSubscriptionDetails}}
  aws_cloudhsm_v2_cluster: {fields: {cluster_state: {csharpName: State}}}
  aws_cloudhsm_v2_hsm: {fields: {hsm_state: {csharpName: State}}}
  aws_codeartifact_domain: {fields: {domain: {csharpName: DomainName}}}
  aws_codeartifact_repository: {fields: {repository: {csharpName: RepositoryName}}}
  aws_connect_phone_number: {fields: {phone_number: {csharpName: PhoneNumberValue}}}
  aws_directory_service_trust: {fields: {trust_state: {csharpName: Truststate}}}
  aws_ec2_fleet: {fields: {fleet_state: {csharpName: State}}}
  aws_ecr_replication_configuration:
    fields: {replication_configuration: {csharpName: ReplicationConfigurationDetails}}
  aws_efs_backup_policy: {fields: {backup_policy: {csharpName: BackupPolicyDetails}}}
  aws_emr_cluster: {fields: {cluster_state: {csharpName: State}}}
  aws_glue_data_catalog_encryption_settings:
    fields: {data_catalog_encryption_settings: {csharpName: DataCatalogEncryptionSettingsConfig}}
  aws_glue_partition_index: {fields: {partition_index: {csharpName: PartitionIndexConfig}}}
  aws_iam_account_alias: {fields: {account_alias: {csharpName: Alias}}}
  aws_iam_policy: {fields: {policy: {csharpName: PolicyDocument}}}
  aws_instance: {fields: {instance_state: {csharpName: State}}}
  aws_iot_event_configurations: {fields: {event_configurations: {csharpName: Configurations}}}
  aws_iot_policy: {fields: {policy: {csharpName: PolicyDocument}}}
  aws_lakeformation_permissions: {fields: {permissions: {csharpName: PermissionDetails}}}
  aws_lambda_function_url: {fields: {function_url: {csharpName: FunctionUrlResult}}}
  aws_networkfirewall_firewall_policy: {fields: {firewall_policy: {csharpName: FirewallPolicyConfiguration}}}
  aws_networkfirewall_logging_configuration: {fields: {logging_configuration: {csharpName: LoggingConfig}}}
  aws_networkfirewall_rule_group: {fields: {rule_group: {csharpName: RuleGroupConfiguration}}}
  aws_networkfirewall_tls_inspection_configuration:
    fields: {tls_inspection_configuration: {csharpName: TlsInspectionConfig}}
  aws_paymentcryptography_key: {fields: {key_state: {csharpName: State}}}
  aws_quicksight_namespace: {fields: {namespace: {csharpName: NameSpace}}}
  aws_s3control_bucket: {fields: {bucket: {csharpName: BucketName}}}
  aws_s3control_storage_lens_configuration:
    fields: {storage_lens_configuration: {csharpName: StorageLensConfigurationDetail}}
  aws_sagemaker_device: {fields: {device: {csharpName: DeviceDetails}}}
  aws_securityhub_configuration_policy: {fields: {configuration_policy: {csharpName: ConfigurationPolicyDetails}}}
  aws_securityhub_organization_configuration:
    fields: {organization_configuration: {csharpName: OrganizationConfigurationDetails}}
  aws_sesv2_email_identity: {fields: {email_identity: {csharpName: EmailIdentityDetails}}}
  aws_sqs_queue_redrive_allow_policy: {fields: {redrive_allow_policy: {csharpName: RedriveAllowPolicyName}}}
  aws_sqs_queue_redrive_policy: {fields: {redrive_policy: {csharpName: RedrivePolicyName}}}
  aws_ssm_patch_group: {fields: {patch_group: {csharpName: PatchGroupName}}}
  aws_transfer_certificate: {fields: {certificate: {csharpName: CertificateFile}}}
