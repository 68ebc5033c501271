resources: [cluster.yaml, pool.yaml]
