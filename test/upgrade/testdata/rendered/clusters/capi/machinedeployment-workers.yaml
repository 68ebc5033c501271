apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
  name: workers
  namespace: capi
spec:
  clusterName: capi
  replicas: 0
  selector:
    matchLabels:
      pool: workers
  template:
    metadata:
      labels:
        pool: workers
    spec:
      bootstrap:
        dataSecretName: user-data
      clusterName: capi
      deletion:
        nodeDrainTimeoutSeconds: 300
      infrastructureRef:
        apiGroup: standin.cluster.x-k8s.io
        kind: StandInMachineTemplate
        name: small
      version: v1.33.0
