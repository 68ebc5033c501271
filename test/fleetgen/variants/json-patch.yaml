apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
- target:
    kind: ClusterDeployment
  patch: |-
    - {op: add, path: /spec/preserveOnDelete, value: true}
