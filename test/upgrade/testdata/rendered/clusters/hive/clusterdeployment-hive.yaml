apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
  labels:
    tier: dev
  name: hive
  namespace: hive
spec:
  baseDomain: example.com
  clusterName: hive
  platform:
    aws:
      credentialsSecretRef:
        name: aws-creds
      region: us-east-1
  provisioning:
    imageSetRef:
      name: ocp-4.19.3
    installConfigSecretRef:
      name: install-config
  pullSecretRef:
    name: pull-secret
