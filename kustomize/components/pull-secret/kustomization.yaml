# Lets the controller keep copies of a Fleet's pull Secret, named pull-secret. See docs/hub.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- rbac.yaml
patches:
- target: {kind: Deployment, name: slipway-controller}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --copy-pull-secret}
