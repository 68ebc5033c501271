apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.yaml
- rbac.yaml
- rbac-status.yaml
- applications.yaml
- confirmation.yaml
- viewer.yaml
- deployment.yaml
