apiVersion: slipway.dev/v1alpha1
kind: FleetCluster
metadata:
  labels:
    slipway.dev/kind: ClusterDeployment
    slipway.dev/name: held
    tier: dev
  name: held
spec:
  clusters:
  - apiVersion: hive.openshift.io/v1
    credentialsSource: Default
    kind: ClusterDeployment
    name: held
    namespace: held
    version: 4.19.3
  pools:
  - apiVersion: hive.openshift.io/v1
    cluster: held
    kind: MachinePool
    name: held-worker
    namespace: held
