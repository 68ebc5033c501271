# For people who use `slipway status`, `slipway rollout` and `slipway ui`. It is bound to no one. See docs/status.md.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-viewer
rules:
- apiGroups: [slipway.dev]
  resources: [fleets, fleetclusters, migrations]
  verbs: [list, watch]
# For the deletions that wait for confirmation.
- apiGroups: [argoproj.io]
  resources: [applications]
  verbs: [list, watch]
# For the last runs on the page.
- apiGroups: [tekton.dev]
  resources: [pipelineruns]
  verbs: [list, watch]
