apiVersion: slipway.dev/v1alpha1
kind: FleetCluster
metadata:
  labels:
    slipway.dev/kind: ClusterDeployment
    slipway.dev/name: hive
    tier: dev
  name: hive
spec:
  clusters:
  - apiVersion: hive.openshift.io/v1
    credentialsSource: Default
    kind: ClusterDeployment
    name: hive
    namespace: hive
    version: 4.19.3
  pools:
  - apiVersion: hive.openshift.io/v1
    cluster: hive
    kind: MachinePool
    name: hive-worker
    namespace: hive
