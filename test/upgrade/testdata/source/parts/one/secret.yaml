apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: one-pull
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  dataFrom:
  - extract: {key: fleet/one-pull}
