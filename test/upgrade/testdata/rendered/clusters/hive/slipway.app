name: "hive"
labels:
  "slipway.dev/kind": "ClusterDeployment"
  "slipway.dev/name": "hive"
  "tier": "dev"
