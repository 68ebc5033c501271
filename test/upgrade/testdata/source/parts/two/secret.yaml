apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: two-pull
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  dataFrom:
  - extract: {key: fleet/two-pull}
