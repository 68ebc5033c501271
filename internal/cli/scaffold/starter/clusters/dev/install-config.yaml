# Hive adds the pull secret, so this file holds no credential. The region must be the ClusterDeployment's.
apiVersion: v1
metadata:
  name: dev
baseDomain: example.com
controlPlane:
  name: master
  replicas: 3
compute:
- name: worker
  replicas: 3
platform:
  aws:
    region: us-east-1
