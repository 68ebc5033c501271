apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: slipway
  labels:
    app.kubernetes.io/part-of: slipway
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
  - git:
      repoURL: https://git.example.com/platform/fleet.git
      revision: rendered
      files:
      - path: "**/slipway.app"
  syncPolicy:
    # Applications get no finalizer, so a release or an uninstall deletes nothing that they made.
    preserveResourcesOnDeletion: true
  preservedFields:
    # Or the confirmation of a teardown would be wiped before it is read.
    annotations: [argocd.argoproj.io/deletion-approved]
  # As JSON, so that values such as "true" and "4.20" stay text.
  templatePatch: |
    metadata:
      labels: {{ toJson .labels }}
  template:
    metadata:
      name: "{{ .name }}"
      annotations:
        # A commit to one cluster does not regenerate every other.
        argocd.argoproj.io/manifest-generate-paths: .
    spec:
      project: slipway
      source:
        repoURL: from-the-generator
        targetRevision: from-the-generator
        path: "{{ .path.path }}"
        directory:
          include: "*.yaml"
      destination:
        server: https://kubernetes.default.svc
      syncPolicy:
        automated:
          # Vital objects carry Prune=confirm.
          prune: true
          selfHeal: true
          # A destroyed cluster's folder holds only its marker.
          allowEmpty: true
        syncOptions:
        - ServerSideApply=true
        - RespectIgnoreDifferences=true
        # In the foreground, the garbage collector would delete what a cluster owns while its controller
        # still needs that to deprovision it.
        - PrunePropagationPolicy=background
        retry:
          # No limit: a component may have to wait for an install that fails and is tried again for hours.
          limit: -1
          backoff: {duration: 10s, factor: 2, maxDuration: 2m}
          # A retry keeps its confirmation, so it must keep its commit. slipway's controller ends it when there is a newer one.
          refresh: false
      # These are set from Git when an object is created, and never after. powerState is not among them.
      # A test compares them with each provider's IgnoredFields.
      ignoreDifferences:
      - group: hive.openshift.io
        kind: ClusterDeployment
        jsonPointers:
        # Hive refuses any edit to provisioning, which would block every other change to the cluster.
        - /spec/provisioning
        - /spec/installed
        - /spec/clusterMetadata
        - /spec/clusterPoolRef
      - group: hive.openshift.io
        kind: ClusterClaim
        jsonPointers: [/spec/namespace]
      - group: cluster.open-cluster-management.io
        kind: ManagedCluster
        jsonPointers:
        - /spec/taints
        - /spec/managedClusterClientConfigs
        - /spec/leaseDurationSeconds
        # The hub replaces auto-detect with what it finds.
        - /metadata/labels/cloud
        - /metadata/labels/vendor
      - group: hypershift.openshift.io
        kind: HostedCluster
        jsonPointers: [/spec/clusterID, /spec/infraID]
        jqPathExpressions:
        # HyperShift fills in an empty one, which then cannot change.
        - select(.spec.platform.type == "KubeVirt") | .spec.dns.baseDomain
      - group: cluster.x-k8s.io
        kind: Cluster
        jsonPointers:
        - /spec/controlPlaneEndpoint
        # In v1beta1, the controller moves these to the provider's newest version.
        - /spec/controlPlaneRef/apiVersion
        - /spec/infrastructureRef/apiVersion
      - group: cluster.x-k8s.io
        kind: "Machine*"
        jqPathExpressions:
        # Only where the autoscaler is in charge.
        - select(.metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"]) | .spec.replicas
      - group: cluster.x-k8s.io
        kind: MachinePool
        jqPathExpressions:
        # Only where the cloud's own autoscaler is in charge.
        - select((.metadata.annotations["cluster.x-k8s.io/replicas-managed-by"] // "false") != "false") | .spec.replicas
