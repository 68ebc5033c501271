apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: aws-creds
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  dataFrom:
  - extract: {key: fleet/aws-creds}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: pull-secret
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  dataFrom:
  - extract: {key: fleet/pull-secret}
