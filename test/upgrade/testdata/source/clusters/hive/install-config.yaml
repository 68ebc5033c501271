apiVersion: v1
metadata:
  name: hive
baseDomain: example.com
controlPlane:
  name: master
  replicas: 3
compute:
- name: worker
  replicas: 3 # a comment
networking:
  clusterNetwork:
  - {cidr: 10.128.0.0/14, hostPrefix: 23}
  machineNetwork:
  - cidr: 10.0.0.0/16
  serviceNetwork:
  - 172.30.0.0/16
platform:
  aws:
    region: us-east-1
