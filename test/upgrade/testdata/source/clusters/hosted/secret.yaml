apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: hosted-pull
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  dataFrom:
  - extract: {key: fleet/hosted-pull}
