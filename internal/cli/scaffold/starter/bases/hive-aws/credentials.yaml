# Credentials stay out of Git: the External Secrets Operator fetches them. Put in your own store and keys.
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: aws-credentials
spec:
  refreshInterval: 1h
  secretStoreRef:
    kind: ClusterSecretStore
    name: fleet
  target:
    name: aws-credentials
  data:
  - secretKey: aws_access_key_id
    remoteRef:
      key: fleet/aws-installer
      property: aws_access_key_id
  - secretKey: aws_secret_access_key
    remoteRef:
      key: fleet/aws-installer
      property: aws_secret_access_key
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: pull-secret
spec:
  refreshInterval: 1h
  secretStoreRef:
    kind: ClusterSecretStore
    name: fleet
  target:
    name: pull-secret
    template:
      type: kubernetes.io/dockerconfigjson
  data:
  - secretKey: .dockerconfigjson
    remoteRef:
      key: fleet/pull-secret
