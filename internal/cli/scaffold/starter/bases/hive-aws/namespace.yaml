# An overlay's `namespace` renames this.
apiVersion: v1
kind: Namespace
metadata:
  name: cluster
