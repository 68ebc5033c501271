apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: workers, namespace: capi}
spec:
  clusterName: capi
  replicas: 0
  selector:
    matchLabels: {pool: workers}
  template:
    metadata:
      labels: {pool: workers}
    spec:
      clusterName: capi
      version: v1.33.0
      deletion:
        nodeDrainTimeoutSeconds: 300 # long jobs
      bootstrap:
        dataSecretName: user-data
      infrastructureRef:
        apiGroup: standin.cluster.x-k8s.io
        kind: StandInMachineTemplate
        name: small
