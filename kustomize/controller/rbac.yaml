# The pods of a run have no right to the API at all.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: slipway-runner
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: slipway-controller
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-controller
rules:
- apiGroups: [slipway.dev]
  resources: [fleets]
  verbs: [get, list, watch, patch]
- apiGroups: [slipway.dev]
  resources: [fleets/status]
  verbs: [patch]
- apiGroups: [slipway.dev]
  resources: [migrations]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [slipway.dev]
  resources: [migrations/status]
  verbs: [update]
- apiGroups: [tekton.dev]
  resources: [pipelineruns]
  verbs: [get, list, watch, create, delete]
- apiGroups: [tekton.dev]
  resources: [taskruns]
  verbs: [get]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [slipway-hub-crds]
  verbs: [get, create, patch]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [slipway-controller]
  verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: slipway-controller
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: slipway-controller
subjects:
- kind: ServiceAccount
  name: slipway-controller
