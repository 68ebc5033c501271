apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
  name: one-workers
  namespace: hosted
spec:
  clusterName: one
  management:
    upgradeType: Replace
  platform:
    type: None
  release:
    image: registry.example.com/ocp-release:4.19.3-multi
  replicas: 2
