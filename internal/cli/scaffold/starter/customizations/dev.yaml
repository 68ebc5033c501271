# yaml-language-server: $schema=../.slipway/customization.schema.json
# Applied after kustomize to every cluster with the label tier=dev.
apiVersion: slipway.dev/v1alpha1
kind: Customization
metadata:
  name: dev
spec:
  clusterSelector:
    matchLabels:
      tier: dev
  resourcePatches:
  - target:
      kind: ClusterDeployment
    patches:
    - {op: add, path: /spec/hibernateAfter, value: 8h}
  # These reach inside the install-config Secret. [name=worker] picks the list item with that name.
  installConfigPatches:
  - {op: replace, path: "/compute/[name=worker]/replicas", value: 2}
