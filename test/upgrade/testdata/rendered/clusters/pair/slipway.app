name: "hosted.one"
labels:
  "slipway.dev/kind": "HostedCluster"
  "slipway.dev/name": "one"
