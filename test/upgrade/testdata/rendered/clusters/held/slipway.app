name: "held"
labels:
  "slipway.dev/kind": "ClusterDeployment"
  "slipway.dev/name": "held"
  "tier": "dev"
