apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    argocd.argoproj.io/sync-wave: "-1"
  name: aws-creds
  namespace: held
spec:
  dataFrom:
  - extract:
      key: fleet/aws-creds
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
