# What the Kubernetes provider's schema does not say about the order of a replacement.
resources:
  # The API server serves one object under all its API versions, so `apiVersion` is not in the key.
  kubernetes_manifest: {uniqueNames: [[manifest.metadata.name, manifest.kind, manifest.metadata.namespace]]}

  # The name in the metadata is unique in the cluster. An object with `generate_name` instead is created first.
  kubernetes_api_service: {uniqueNames: [metadata.name]}
  kubernetes_api_service_v1: {uniqueNames: [metadata.name]}
  kubernetes_certificate_signing_request: {uniqueNames: [metadata.name]}
  kubernetes_certificate_signing_request_v1: {uniqueNames: [metadata.name]}
  kubernetes_cluster_role: {uniqueNames: [metadata.name]}
  kubernetes_cluster_role_binding: {uniqueNames: [metadata.name]}
  kubernetes_cluster_role_binding_v1: {uniqueNames: [metadata.name]}
  kubernetes_cluster_role_v1: {uniqueNames: [metadata.name]}
  kubernetes_csi_driver: {uniqueNames: [metadata.name]}
  kubernetes_csi_driver_v1: {uniqueNames: [metadata.name]}
  kubernetes_ingress_class: {uniqueNames: [metadata.name]}
  kubernetes_ingress_class_v1: {uniqueNames: [metadata.name]}
  kubernetes_mutating_webhook_configuration: {uniqueNames: [metadata.name]}
  kubernetes_mutating_webhook_configuration_v1: {uniqueNames: [metadata.name]}
  kubernetes_namespace: {uniqueNames: [metadata.name]}
  kubernetes_namespace_v1: {uniqueNames: [metadata.name]}
  kubernetes_persistent_volume: {uniqueNames: [metadata.name]}
  kubernetes_persistent_volume_v1: {uniqueNames: [metadata.name]}
  kubernetes_priority_class: {uniqueNames: [metadata.name]}
  kubernetes_priority_class_v1: {uniqueNames: [metadata.name]}
  kubernetes_runtime_class_v1: {uniqueNames: [metadata.name]}
  kubernetes_storage_class: {uniqueNames: [metadata.name]}
  kubernetes_storage_class_v1: {uniqueNames: [metadata.name]}
  kubernetes_validating_admission_policy_v1: {uniqueNames: [metadata.name]}
  kubernetes_validating_webhook_configuration: {uniqueNames: [metadata.name]}
  kubernetes_validating_webhook_configuration_v1: {uniqueNames: [metadata.name]}

  # The name in the metadata is unique in the namespace.
  kubernetes_config_map: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_config_map_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_cron_job: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_cron_job_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_daemon_set_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_daemonset: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_default_service_account: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_default_service_account_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_deployment: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_deployment_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_endpoint_slice_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_endpoints: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_endpoints_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_horizontal_pod_autoscaler: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_horizontal_pod_autoscaler_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_horizontal_pod_autoscaler_v2: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_horizontal_pod_autoscaler_v2beta2: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_ingress: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_ingress_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_job: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_job_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_limit_range: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_limit_range_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_network_policy: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_network_policy_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_persistent_volume_claim: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_persistent_volume_claim_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_pod: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_pod_disruption_budget: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_pod_disruption_budget_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_pod_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_replication_controller: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_replication_controller_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_resource_quota: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_resource_quota_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_role: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_role_binding: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_role_binding_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_role_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_secret: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_secret_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_service: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_service_account: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_service_account_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_service_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_stateful_set: {uniqueNames: [[metadata.name, metadata.namespace]]}
  kubernetes_stateful_set_v1: {uniqueNames: [[metadata.name, metadata.namespace]]}
