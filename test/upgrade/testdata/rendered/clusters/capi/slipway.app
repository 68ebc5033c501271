name: "capi"
labels:
  "slipway.dev/kind": "Cluster"
  "slipway.dev/name": "capi"
