apiVersion: slipway.dev/v1alpha1
kind: FleetCluster
metadata:
  labels:
    slipway.dev/kind: Cluster
    slipway.dev/name: capi
  name: capi
spec:
  clusters:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: capi
    namespace: capi
  pools:
  - apiVersion: cluster.x-k8s.io/v1beta2
    bootstrap: user-data
    cluster: capi
    infrastructure: small
    kind: MachineDeployment
    name: workers
    namespace: capi
    version: v1.33.0
