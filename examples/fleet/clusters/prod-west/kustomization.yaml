apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: prod-west

resources:
- namespace.yaml
- ../../bases/hive-aws
- upgrade.yaml

components:
- ../../components/hive-names

labels:
- pairs:
    tier: prod
    ring: canary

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
    - op: replace
      path: /spec/platform/aws/region
      value: us-west-2
- target:
    kind: MachinePool
  patch: |-
    - op: add
      path: /spec/platform/aws/zones
      value: [us-west-2a, us-west-2b, us-west-2c]
