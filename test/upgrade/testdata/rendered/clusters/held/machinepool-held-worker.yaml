apiVersion: hive.openshift.io/v1
kind: MachinePool
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
  name: held-worker
  namespace: held
spec:
  clusterDeploymentRef:
    name: held
  name: worker
  platform:
    aws:
      rootVolume:
        size: 120
        type: gp3
      type: m6a.xlarge
  replicas: 3
