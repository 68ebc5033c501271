apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    argocd.argoproj.io/sync-wave: "-1"
  name: hosted-pull
  namespace: hosted
spec:
  dataFrom:
  - extract:
      key: fleet/hosted-pull
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
