# The controller ends syncs that a newer commit has overtaken, and removes spent confirmations. Argo CD may be in any
# namespace, or absent.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-controller-applications
rules:
- apiGroups: [argoproj.io]
  resources: [applications]
  verbs: [list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway-controller-applications
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: slipway-controller-applications
subjects:
- kind: ServiceAccount
  name: slipway-controller
---
# Applications have no status subresource, so patch alone would also allow confirming a deletion or changing a source.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: slipway-controller-applications
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - {apiGroups: [argoproj.io], apiVersions: ["*"], resources: [applications], operations: [UPDATE]}
  matchConditions:
  # In any namespace, and with any prefix or suffix, since an overlay does not change this text.
  - name: controller
    expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:.*slipway-controller')
  variables:
  - {name: new, expression: dyn(object)}
  - {name: old, expression: dyn(oldObject)}
  - {name: annotations, expression: "variables.new.metadata.?annotations.orValue({})"}
  - {name: oldAnnotations, expression: "variables.old.metadata.?annotations.orValue({})"}
  - {name: status, expression: "variables.new.?status.orValue({})"}
  - {name: oldStatus, expression: "variables.old.?status.orValue({})"}
  - {name: sync, expression: "variables.status.?operationState.orValue({})"}
  - {name: oldSync, expression: "variables.oldStatus.?operationState.orValue({})"}
  validations:
  - message: slipway's controller may change only the Applications of the project slipway
    expression: variables.old.spec.project == 'slipway'
  - message: slipway's controller may not change an Application's spec, operation, labels, finalizers or owners
    expression: >-
      ['spec', 'operation'].all(k, variables.new[?k] == variables.old[?k]) &&
      ['labels', 'finalizers', 'ownerReferences'].all(k, variables.new.metadata[?k] == variables.old.metadata[?k])
  - message: slipway's controller may remove a confirmation, and change no other annotation
    expression: >-
      variables.annotations.all(k, variables.annotations[?k] == variables.oldAnnotations[?k]) &&
      variables.oldAnnotations.all(k, k in variables.annotations || k == 'argocd.argoproj.io/deletion-approved')
  - message: slipway's controller may end a running sync, and change nothing else in the status
    expression: >-
      size(variables.status) == size(variables.oldStatus) && size(variables.sync) == size(variables.oldSync) &&
      variables.status.all(k, k in variables.oldStatus && (k == 'operationState' || variables.status[k] == variables.oldStatus[k])) &&
      variables.sync.all(k, variables.sync[?k] == variables.oldSync[?k] ||
        k == 'phase' && variables.oldSync.phase == 'Running' && variables.sync.phase == 'Terminating')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: slipway-controller-applications
spec:
  policyName: slipway-controller-applications
  validationActions: [Deny]
