name: "gone"
labels:
  "slipway.dev/kind": "ClusterDeployment"
  "slipway.dev/name": "gone"
  "tier": "dev"
