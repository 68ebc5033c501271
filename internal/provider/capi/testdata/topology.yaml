apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: a, namespace: a}
spec:
  topology:
    classRef: {name: standard, namespace: classes}
    version: v1.33.2
    controlPlane: {replicas: 3}
    workers:
      machineDeployments:
      - {class: small, name: general, replicas: 5}
      - {class: small, name: database, replicas: 2, variables: {overrides: [{name: cores, value: 16}]}}
    variables: [{name: cores, value: 4}, {name: region, value: east}]
