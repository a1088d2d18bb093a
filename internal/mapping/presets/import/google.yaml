# The values of a Google Cloud object that the server assigns, and the parts that can be resources of their own.
resources:
  google_compute_instance:
    import: {assigned: [network_interface.network_ip, boot_disk.source]}
  google_container_cluster:
    import: {managedBy: {node_pool: [{type: google_container_node_pool, link: cluster}]}}
