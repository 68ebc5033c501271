name: "hosted"
labels:
  "slipway.dev/kind": "HostedCluster"
  "slipway.dev/name": "hosted"
