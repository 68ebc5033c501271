resources:
- namespace.yaml
- cluster.yaml
- pool.yaml
- secrets.yaml
