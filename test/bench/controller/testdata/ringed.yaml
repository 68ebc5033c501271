{{template "hive.yaml" . -}}
{{"  "}}digest: new
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: {{.Name}}, namespace: slipway}
spec: {project: slipway}
status: {sync: {status: OutOfSync}}
