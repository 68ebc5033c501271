# To add a cluster, copy this folder and change the name here and in install-config.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: dev

resources:
- ../../bases/hive-aws

# Customizations select clusters by their labels.
labels:
- pairs:
    tier: dev

# The name is fixed: Hive refuses any change to spec.provisioning, which a hash in the name would cause.
secretGenerator:
- name: install-config
  files:
  - install-config.yaml
  options:
    disableNameSuffixHash: true

patches:
- target:
    kind: ClusterDeployment
  patch: |-
    - {op: replace, path: /metadata/name, value: dev}
    - {op: replace, path: /spec/clusterName, value: dev}
