namespace: held
resources:
- ../../bases/hive
secretGenerator:
- name: install-config
  options: {disableNameSuffixHash: true}
  files:
  - install-config.yaml
patches:
- target: {kind: ClusterDeployment}
  patch: |
    - {op: replace, path: /metadata/name, value: held}
    - {op: replace, path: /spec/clusterName, value: held}
- target: {kind: MachinePool}
  patch: |
    - {op: replace, path: /metadata/name, value: held-worker}
    - {op: replace, path: /spec/clusterDeploymentRef/name, value: held}
    - {op: replace, path: /spec/replicas, value: 5}
