# A new image set does not upgrade a running cluster. To upgrade it again, raise this version.
apiVersion: hive.openshift.io/v1
kind: SyncSet
metadata:
  name: upgrade
spec:
  clusterDeploymentRefs:
  - name: prod-west
  patches:
  - apiVersion: config.openshift.io/v1
    kind: ClusterVersion
    name: version
    patchType: merge
    patch: '{"spec": {"channel": "stable-4.19", "desiredUpdate": {"version": "4.19.12", "image": ""}}}'
