# The ServiceAccount of a Migration's runs. The controller gains no right by it. See docs/migration.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- rbac.yaml
