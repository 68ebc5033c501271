apiVersion: hive.openshift.io/v1
kind: MachinePool
metadata:
  name: base-worker
spec:
  clusterDeploymentRef:
    name: base
  name: worker
  replicas: 3
  platform:
    aws:
      type: m6a.xlarge
      rootVolume: {size: 120, type: gp3}
