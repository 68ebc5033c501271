namespace: hive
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
    - {op: replace, path: /metadata/name, value: hive}
    - {op: replace, path: /spec/clusterName, value: hive}
- target: {kind: MachinePool}
  patch: |
    - {op: replace, path: /metadata/name, value: hive-worker}
    - {op: replace, path: /spec/clusterDeploymentRef/name, value: hive}
