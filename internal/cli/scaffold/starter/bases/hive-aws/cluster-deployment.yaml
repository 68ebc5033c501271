# Each overlay replaces the name `cluster`.
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: cluster
spec:
  clusterName: cluster
  baseDomain: example.com
  installAttemptsLimit: 3
  platform:
    aws:
      region: us-east-1
      credentialsSecretRef:
        name: aws-credentials
  pullSecretRef:
    name: pull-secret
  provisioning:
    releaseImage: quay.io/openshift-release-dev/ocp-release:4.19.10-x86_64
    installConfigSecretRef:
      name: install-config
