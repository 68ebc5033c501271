namespace: hosted
resources:
- cluster.yaml
- pool.yaml
- secret.yaml
