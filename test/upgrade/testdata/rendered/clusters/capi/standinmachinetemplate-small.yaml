apiVersion: standin.cluster.x-k8s.io/v1
kind: StandInMachineTemplate
metadata:
  name: small
  namespace: capi
spec:
  template:
    spec:
      flavor: small
