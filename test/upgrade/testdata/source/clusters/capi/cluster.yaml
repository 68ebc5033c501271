apiVersion: v1
kind: Namespace
metadata:
  name: capi

---
apiVersion: standin.cluster.x-k8s.io/v1
kind: StandInCluster
metadata: {name: capi, namespace: capi}
spec: {}
---
apiVersion: standin.cluster.x-k8s.io/v1
kind: StandInMachineTemplate
metadata: {name: small, namespace: capi}
spec: {template: {spec: {flavor: small}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: capi, namespace: capi}
spec:
  infrastructureRef:
    apiGroup: standin.cluster.x-k8s.io
    kind: StandInCluster
    name: capi
