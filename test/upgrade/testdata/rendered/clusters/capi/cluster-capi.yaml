apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
  name: capi
  namespace: capi
spec:
  infrastructureRef:
    apiGroup: standin.cluster.x-k8s.io
    kind: StandInCluster
    name: capi
