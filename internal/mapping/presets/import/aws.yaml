# Which values of an existing AWS object do not belong among its inputs. The schema calls them all optional and
# computed, whether the user or the server has chosen them. Whatever is not named here is kept.
groups:
  # These come from the provider's config, and must follow it into another stack.
  - resources: [aws_*]
    rule: {import: {assigned: [region, tags_all]}}

  - resources: [aws_vpc, aws_default_vpc]
    rule:
      import:
        assigned: [ipv6_cidr_block, ipv6_cidr_block_network_border_group]
        usual: {enable_network_address_usage_metrics: "false"}

  - resources: [aws_route_table, aws_default_route_table]
    rule:
      import:
        managedBy:
          route: [{type: aws_route, link: route_table_id}]
          propagating_vgws: [{type: aws_vpn_gateway_route_propagation, link: route_table_id}]

  - resources: [aws_security_group, aws_default_security_group]
    rule:
      import:
        managedBy:
          ingress:
            - {type: aws_vpc_security_group_ingress_rule, link: security_group_id}
            - {type: aws_security_group_rule, link: security_group_id, where: {type: ingress}}
          egress:
            - {type: aws_vpc_security_group_egress_rule, link: security_group_id}
            - {type: aws_security_group_rule, link: security_group_id, where: {type: egress}}

  - resources: [aws_instance, aws_spot_instance_request]
    rule:
      import:
        # The CPU's layout follows from the instance type, and the groups' names from their ids.
        assigned:
          - private_ip
          - ipv6_addresses
          - placement_group_id
          - placement_partition_number
          - security_groups
          - cpu_options.core_count
          - cpu_options.threads_per_core
          - network_interface
          - launch_template.name
          - root_block_device.tags_all
          - ebs_block_device.tags_all
        usual:
          tenancy: default
          instance_initiated_shutdown_behavior: stop
          disable_api_stop: "false"
          disable_api_termination: "false"
          monitoring: "false"
          ipv6_address_count: "0"
          capacity_reservation_specification.capacity_reservation_preference: open
          root_block_device.iops: "0"
          root_block_device.throughput: "0"
          ebs_block_device.iops: "0"
          ebs_block_device.throughput: "0"
          enclave_options.enabled: "false"
          maintenance_options.auto_recovery: default
        inheritedFrom: {vpc_security_group_ids: aws_vpc}
        managedBy:
          ebs_block_device: [{type: aws_volume_attachment, link: instance_id}]

  - resources: [aws_lb, aws_alb, aws_elb]
    rule: {import: {inheritedFrom: {security_groups: aws_vpc}}}

  - resources: [aws_db_instance, aws_rds_cluster]
    rule: {import: {inheritedFrom: {vpc_security_group_ids: aws_vpc}}}

  - resources: [aws_elasticache_cluster, aws_elasticache_replication_group]
    rule: {import: {inheritedFrom: {security_group_ids: aws_vpc}}}

  # A change of a header such as cache_control uploads the object again, with the content that the inputs give.
  - resources: [aws_s3_object, aws_s3_bucket_object]
    rule:
      import:
        assigned: [etag]
        overwritten: {content: [content_base64, source]}
        updatedApart:
          [acl, force_destroy, object_lock_legal_hold_status, object_lock_mode, object_lock_retain_until_date, tags, tags_all]
        usual: {storage_class: STANDARD}

resources:
  # Networks
  aws_subnet:
    import: {assigned: [availability_zone_id], usual: {private_dns_hostname_type_on_launch: ip-name}}
  aws_internet_gateway:
    import: {managedBy: {vpc_id: [{type: aws_internet_gateway_attachment, link: internet_gateway_id}]}}
  aws_vpn_gateway:
    import: {managedBy: {vpc_id: [{type: aws_vpn_gateway_attachment, link: vpn_gateway_id}]}}
  aws_network_acl:
    import:
      managedBy:
        ingress: [{type: aws_network_acl_rule, link: network_acl_id, where: {egress: "false"}}]
        egress: [{type: aws_network_acl_rule, link: network_acl_id, where: {egress: "true"}}]
        subnet_ids: [{type: aws_network_acl_association, link: network_acl_id}]
  aws_eip:
    import:
      assigned: [network_interface, network_border_group]
      usual: {public_ipv4_pool: amazon}
      managedBy: {instance: [{type: aws_eip_association, link: allocation_id}]}
  aws_eip_association:
    import: {assigned: [public_ip, private_ip_address], inheritedFrom: {public_ip: aws_eip}}
  aws_nat_gateway:
    import:
      assigned: [private_ip, secondary_private_ip_addresses, vpc_id]
      usual: {availability_mode: zonal}
      inheritedFrom: {vpc_id: aws_subnet}
  aws_network_interface:
    import:
      assigned: [private_ip, private_ip_list, private_ips, ipv6_address_list, ipv6_addresses, ipv4_prefixes,
        ipv6_prefixes]
      usual:
        {interface_type: interface, ipv4_prefix_count: "0", ipv6_address_count: "0", ipv6_prefix_count: "0",
          private_ips_count: "0"}
      inheritedFrom: {security_groups: aws_vpc}
      managedBy:
        attachment: [{type: aws_network_interface_attachment, link: network_interface_id}]
        security_groups: [{type: aws_network_interface_sg_attachment, link: network_interface_id}]
  aws_vpc_endpoint:
    import:
      assigned: [service_region, subnet_configuration]
      inheritedFrom: {security_group_ids: aws_vpc}
      managedBy:
        policy: [{type: aws_vpc_endpoint_policy, link: vpc_endpoint_id}]
        route_table_ids: [{type: aws_vpc_endpoint_route_table_association, link: vpc_endpoint_id}]
        security_group_ids: [{type: aws_vpc_endpoint_security_group_association, link: vpc_endpoint_id}]
        subnet_ids: [{type: aws_vpc_endpoint_subnet_association, link: vpc_endpoint_id}]
  aws_vpc_peering_connection:
    import:
      managedBy:
        accepter: [{type: aws_vpc_peering_connection_options, link: vpc_peering_connection_id}]
        requester: [{type: aws_vpc_peering_connection_options, link: vpc_peering_connection_id}]
  aws_ec2_managed_prefix_list:
    import: {managedBy: {entry: [{type: aws_ec2_managed_prefix_list_entry, link: prefix_list_id}]}}
  aws_route53_zone:
    import: {assigned: [vpc.vpc_region]}
  aws_elb:
    import: {assigned: [source_security_group], managedBy: {instances: [{type: aws_elb_attachment, link: elb}]}}

  # Compute
  aws_instance: {import: {assigned: [primary_network_interface]}}
  aws_launch_template:
    import: {assigned: [default_version], usual: {block_device_mappings.ebs.iops: "0"}}
  aws_ebs_volume: {import: {usual: {iops: "0"}}}
  aws_autoscaling_group:
    import:
      assigned: [service_linked_role_arn, traffic_source, launch_template.name]
      managedBy:
        load_balancers: [{type: aws_autoscaling_attachment, link: autoscaling_group_name}]
        target_group_arns:
          - {type: aws_autoscaling_attachment, link: autoscaling_group_name}
          - {type: aws_autoscaling_traffic_source_attachment, link: autoscaling_group_name}
  aws_lambda_function: {import: {assigned: [code_sha256]}}
  aws_lambda_layer_version: {import: {unread: [filename]}}
  # The provider reads only the parameters that the inputs name, and an update resets the others to their defaults.
  aws_cloudformation_stack: {import: {overwritten: {parameters: []}}}
  aws_ecs_service:
    import: {usual: {iam_role: /aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS}}
  aws_eks_node_group: {import: {assigned: [release_version, launch_template.name]}}

  # Identity and keys
  aws_iam_role:
    import:
      managedBy:
        inline_policy:
          - {type: aws_iam_role_policy, link: role}
          - {type: aws_iam_role_policies_exclusive, link: role_name}
        managed_policy_arns:
          - {type: aws_iam_role_policy_attachment, link: role}
          - {type: aws_iam_policy_attachment, link: roles}
          - {type: aws_iam_role_policy_attachments_exclusive, link: role_name}
  aws_cognito_user: {import: {unread: [password]}}
  aws_kms_key:
    import: {managedBy: {policy: [{type: aws_kms_key_policy, link: key_id}]}}
  aws_secretsmanager_secret:
    import: {managedBy: {policy: [{type: aws_secretsmanager_secret_policy, link: secret_arn}]}}
  aws_secretsmanager_secret_version: {import: {assigned: [version_stages]}}
  aws_ssm_parameter:
    import: {assigned: [arn], usual: {data_type: text, key_id: alias/aws/ssm}}

  # Storage and data
  aws_s3_bucket:
    import:
      assigned: [grant] # Every bucket has one for its owner.
      usual:
        bucket_namespace: global
        object_lock_enabled: "false"
        request_payer: BucketOwner
        server_side_encryption_configuration.rule.apply_server_side_encryption_by_default.sse_algorithm: AES256
      managedBy:
        acceleration_status: [{type: aws_s3_bucket_accelerate_configuration, link: bucket}]
        acl: [{type: aws_s3_bucket_acl, link: bucket}]
        cors_rule: [{type: aws_s3_bucket_cors_configuration, link: bucket}]
        grant: [{type: aws_s3_bucket_acl, link: bucket}]
        lifecycle_rule: [{type: aws_s3_bucket_lifecycle_configuration, link: bucket}]
        logging: [{type: aws_s3_bucket_logging, link: bucket}]
        object_lock_configuration: [{type: aws_s3_bucket_object_lock_configuration, link: bucket}]
        policy: [{type: aws_s3_bucket_policy, link: bucket}]
        replication_configuration: [{type: aws_s3_bucket_replication_configuration, link: bucket}]
        request_payer: [{type: aws_s3_bucket_request_payment_configuration, link: bucket}]
        server_side_encryption_configuration:
          - {type: aws_s3_bucket_server_side_encryption_configuration, link: bucket}
        versioning: [{type: aws_s3_bucket_versioning, link: bucket}]
        website: [{type: aws_s3_bucket_website_configuration, link: bucket}]
  aws_dynamodb_table:
    import:
      # Warm throughput is what the table can take now, and grows by itself.
      assigned: [warm_throughput, global_secondary_index.warm_throughput]
      usual:
        point_in_time_recovery.enabled: "false"
        ttl.enabled: "false"
        read_capacity: "0"
        write_capacity: "0"
        global_secondary_index.read_capacity: "0"
        global_secondary_index.write_capacity: "0"
      managedBy:
        replica: [{type: aws_dynamodb_table_replica, link: global_table_arn}]
        global_secondary_index: [{type: aws_dynamodb_global_secondary_index, link: table_name}]
  aws_efs_file_system: {import: {assigned: [creation_token]}}
  aws_efs_mount_target:
    import: {assigned: [ip_address, ipv6_address], inheritedFrom: {security_groups: aws_vpc}}
  # The provider's import turns skip_final_snapshot on, so that a delete would leave no copy of the data.
  aws_db_instance: {import: {unread: [password, skip_final_snapshot]}}
  aws_docdb_cluster: {import: {unread: [master_password, skip_final_snapshot]}}
  aws_neptune_cluster: {import: {unread: [skip_final_snapshot]}}
  aws_redshift_cluster: {import: {unread: [master_password, skip_final_snapshot]}}
  aws_rds_cluster:
    import:
      unread: [master_password, skip_final_snapshot]
      assigned: [cluster_members]
      managedBy: {iam_roles: [{type: aws_rds_cluster_role_association, link: db_cluster_identifier}]}
  aws_rds_cluster_instance: {import: {assigned: [engine_version]}} # It is the cluster's.
  aws_kinesis_stream: {import: {assigned: [arn]}}
  aws_opensearch_domain:
    import: {managedBy: {access_policies: [{type: aws_opensearch_domain_policy, link: domain_name}]}}

  # Messages and APIs
  aws_sns_topic:
    import: {managedBy: {policy: [{type: aws_sns_topic_policy, link: arn}]}}
  aws_sqs_queue:
    import:
      managedBy:
        policy: [{type: aws_sqs_queue_policy, link: queue_url}]
        redrive_policy: [{type: aws_sqs_queue_redrive_policy, link: queue_url}]
        redrive_allow_policy: [{type: aws_sqs_queue_redrive_allow_policy, link: queue_url}]
  aws_cloudwatch_log_group:
    import: {usual: {log_group_class: STANDARD, deletion_protection_enabled: "false"}}
  aws_api_gateway_rest_api:
    import: {managedBy: {policy: [{type: aws_api_gateway_rest_api_policy, link: rest_api_id}]}}
  aws_api_gateway_integration: {import: {assigned: [cache_namespace]}} # It is the id of the API's resource.
  aws_api_gateway_api_key: {import: {assigned: [value]}}
