name: openstack
version: 3.4.0
modules: [blockstorage, compute, db, dns, identity, lb, networking]
