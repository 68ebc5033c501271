apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: base
  labels:
    tier: dev
spec:
  baseDomain: example.com
  clusterName: base
  platform:
    aws:
      region: us-east-1
      credentialsSecretRef:
        name: aws-creds
  provisioning:
    imageSetRef:
      name: ocp-4.19.3
    installConfigSecretRef:
      name: install-config
  pullSecretRef:
    name: pull-secret
