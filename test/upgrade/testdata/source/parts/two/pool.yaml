apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: two-workers
spec:
  clusterName: two
  replicas: 2
  management:
    upgradeType: Replace
  platform:
    type: None
  release:
    image: registry.example.com/ocp-release:4.19.3-multi
