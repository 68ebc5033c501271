apiVersion: slipway.dev/v1alpha1
kind: FleetConfig

# Each of these folders is a kustomize overlay, and becomes one Argo CD Application.
clusters: ["clusters/*"]

# Objects that several clusters share. Each has one owner here, so removing a cluster cannot take it away.
hub: ["hub/*"]

# JSON patches that are applied after kustomize, to the clusters that they select.
customizations: ["customizations/**"]

# What `openshift-install create manifests` writes, cut down. Every cluster's manifest patches are tried on it.
installerSample: installer-sample

# Production clusters get a ManagedCluster, which makes MCE or ACM import them.
registration:
  clusterSelector:
    matchLabels:
      tier: prod
  clusterSet: prod
  syncLabels: true

# A change to several clusters reaches one ring at a time. A cluster is in the first ring that selects it.
rollout:
  rings:
  - name: dev
    clusterSelector:
      matchLabels:
        tier: dev
    soak: 30m
  - name: canary
    clusterSelector:
      matchLabels:
        ring: canary
    soak: 2h
  - name: prod
    # maxConcurrent: 25%
    # approval: true
    # window: {schedule: "0 2 * * 6", duration: 4h, timeZone: Europe/Berlin}
