# Refuses anyone's confirmation of a sync that a newer commit has overtaken. This holds while the controller is down.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: slipway-confirmation
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - {apiGroups: [argoproj.io], apiVersions: ["*"], resources: [applications], operations: [UPDATE]}
  matchConditions:
  - name: confirms
    expression: >-
      ['argocd.argoproj.io/deletion-approved'].exists(k, dyn(object).metadata.?annotations[?k].hasValue() &&
        dyn(object).metadata.?annotations[?k] != dyn(oldObject).metadata.?annotations[?k])
  - name: syncing
    expression: >-
      dyn(oldObject).?spec.?project.orValue('') == 'slipway' &&
      dyn(oldObject).?status.?operationState.?phase.orValue('') == 'Running'
  variables:
  - {name: status, expression: dyn(oldObject).status}
  - {name: revision, expression: "variables.status.operationState.?syncResult.?revision.orValue('')"}
  validations:
  - message: the branch has changed since this sync began, and may no longer ask for the deletion. Run `slipway status`
    expression: variables.revision == '' || variables.revision == variables.status.?sync.?revision.orValue('')
  - message: this confirmation is from before the sync began, so it may be for other objects. Run `slipway status`
    expression: >-
      timestamp(string(dyn(object).metadata.annotations['argocd.argoproj.io/deletion-approved'])) >=
      timestamp(variables.status.operationState.startedAt)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: slipway-confirmation
spec:
  policyName: slipway-confirmation
  validationActions: [Deny]
