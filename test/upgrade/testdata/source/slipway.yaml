apiVersion: slipway.dev/v1alpha1
kind: FleetConfig
hub: [hub/*]
hold: [clusters/held]
destroy: [ClusterDeployment/gone/gone]
