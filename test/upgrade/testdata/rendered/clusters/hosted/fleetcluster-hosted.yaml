apiVersion: slipway.dev/v1alpha1
kind: FleetCluster
metadata:
  labels:
    slipway.dev/kind: HostedCluster
    slipway.dev/name: hosted
  name: hosted
spec:
  clusters:
  - apiVersion: hypershift.openshift.io/v1beta1
    kind: HostedCluster
    name: hosted
    namespace: hosted
    version: 4.19.3
  pools:
  - apiVersion: hypershift.openshift.io/v1beta1
    cluster: hosted
    kind: NodePool
    name: hosted-workers
    namespace: hosted
    version: 4.19.3
