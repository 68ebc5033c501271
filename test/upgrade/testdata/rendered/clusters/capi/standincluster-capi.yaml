apiVersion: standin.cluster.x-k8s.io/v1
kind: StandInCluster
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
  name: capi
  namespace: capi
spec: {}
