apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    argocd.argoproj.io/sync-wave: "-1"
  name: pull-secret
  namespace: hive
spec:
  dataFrom:
  - extract:
      key: fleet/pull-secret
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
