apiVersion: v1
data:
  install-config.yaml: |
    YXBpVmVyc2lvbjogdjEKbWV0YWRhdGE6CiAgbmFtZTogaGl2ZQpiYXNlRG9tYWluOiBleG
    FtcGxlLmNvbQpjb250cm9sUGxhbmU6CiAgbmFtZTogbWFzdGVyCiAgcmVwbGljYXM6IDMK
    Y29tcHV0ZToKLSBuYW1lOiB3b3JrZXIKICByZXBsaWNhczogMyAjIGEgY29tbWVudApuZX
    R3b3JraW5nOgogIGNsdXN0ZXJOZXR3b3JrOgogIC0ge2NpZHI6IDEwLjEyOC4wLjAvMTQs
    IGhvc3RQcmVmaXg6IDIzfQogIG1hY2hpbmVOZXR3b3JrOgogIC0gY2lkcjogMTAuMC4wLj
    AvMTYKICBzZXJ2aWNlTmV0d29yazoKICAtIDE3Mi4zMC4wLjAvMTYKcGxhdGZvcm06CiAg
    YXdzOgogICAgcmVnaW9uOiB1cy1lYXN0LTEK
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm
    argocd.argoproj.io/sync-wave: "-1"
  name: install-config
  namespace: hive
type: Opaque
