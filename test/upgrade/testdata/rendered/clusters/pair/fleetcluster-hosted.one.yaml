apiVersion: slipway.dev/v1alpha1
kind: FleetCluster
metadata:
  labels:
    slipway.dev/kind: HostedCluster
    slipway.dev/name: one
  name: hosted.one
spec:
  clusters:
  - apiVersion: hypershift.openshift.io/v1beta1
    kind: HostedCluster
    name: one
    namespace: hosted
    version: 4.19.3
  - apiVersion: hypershift.openshift.io/v1beta1
    kind: HostedCluster
    name: two
    namespace: hosted
    version: 4.19.3
  pools:
  - apiVersion: hypershift.openshift.io/v1beta1
    cluster: one
    kind: NodePool
    name: one-workers
    namespace: hosted
    version: 4.19.3
  - apiVersion: hypershift.openshift.io/v1beta1
    cluster: two
    kind: NodePool
    name: two-workers
    namespace: hosted
    version: 4.19.3
