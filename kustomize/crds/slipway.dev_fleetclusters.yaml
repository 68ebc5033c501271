---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: fleetclusters.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: FleetCluster
    listKind: FleetClusterList
    plural: fleetclusters
    shortNames:
    - fc
    singular: fleetcluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusters[0].kind
      name: Kind
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .status.conditions[?(@.type=="Available")].status
      name: Available
      type: string
    - jsonPath: .status.conditions[?(@.type=="Registered")].status
      name: Registered
      type: string
    - jsonPath: .status.conditions[?(@.type=="Applied")].status
      name: Applied
      type: string
    - jsonPath: .status.source.behind
      name: Behind
      type: boolean
    - jsonPath: .status.source.applied
      name: Source
      priority: 1
      type: string
    - jsonPath: .status.source.ring
      name: Ring
      priority: 1
      type: string
    - jsonPath: .spec.clusters[0].version
      name: Declared
      priority: 1
      type: string
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: FleetCluster says what one folder of the config repo declares.
          The render writes it, named like the folder's Application.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: FleetClusterSpec holds no path, so that moving a folder changes
              nothing on the hub.
            properties:
              clusters:
                description: Clusters are the folder's cluster objects.
                items:
                  description: DeclaredCluster is a ClusterDeployment, ClusterPool,
                    HostedCluster, ClusterInstance or Cluster API Cluster.
                  properties:
                    apiVersion:
                      type: string
                    credentialsMode:
                      description: |-
                        CredentialsMode is the mode that a Hive cluster's cloud credential operator is installed with:
                        Mint, Passthrough, Manual, or empty where the operator decides.
                      type: string
                    credentialsSource:
                      description: |-
                        CredentialsSource says what decided the mode: Default, InstallConfig, OverrideAnnotation, CloudCredential
                        or LegacyConfigMap. It is empty where the source does not show it.
                      type: string
                    image:
                      description: Image is the release that it asks for, where the
                        source does not spell out the version.
                      type: string
                    kind:
                      type: string
                    managedCluster:
                      description: ManagedCluster names the cluster's registration,
                        where the folder has one.
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    upgradedBy:
                      description: UpgradedBy is the kind and name of the object that
                        asks a Hive cluster to run Version, such as "SyncSet upgrade".
                      type: string
                    version:
                      description: |-
                        Version is the OpenShift or Kubernetes version, where the source spells it out.
                        For a Hive cluster it is the version to install, unless UpgradedBy is set.
                      type: string
                  required:
                  - apiVersion
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
              components:
                description: Components are the folder's components, which live in
                  the first cluster's namespace.
                items:
                  description: DeclaredComponent is a component at its target version.
                  properties:
                    after:
                      description: After is the last thing that it waits for, at first
                        hand or through others. It is empty if it waits for nothing.
                      enum:
                      - Components
                      - ControlPlane
                      - Cluster
                      type: string
                    dependsOn:
                      description: DependsOn is as in its Component, which reaches
                        the hub only with its sync wave.
                      items:
                        type: string
                      type: array
                    name:
                      type: string
                    version:
                      type: string
                  required:
                  - name
                  - version
                  type: object
                type: array
              digest:
                description: Digest covers the folder's whole output, so that the
                  hub shows which one it has been given.
                type: string
              ownWaves:
                description: OwnWaves is set where the user's own sync waves come
                  after this object's. It changes whenever the folder does.
                type: string
              pools:
                description: Pools are the folder's node pools, machine pools and
                  MachineDeployments.
                items:
                  description: DeclaredPool is a group of machines.
                  properties:
                    apiVersion:
                      type: string
                    bootstrap:
                      type: string
                    cluster:
                      description: Cluster is the name of the cluster object that
                        the pool belongs to.
                      type: string
                    infrastructure:
                      description: Infrastructure and Bootstrap name a MachineDeployment's
                        templates.
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    version:
                      description: Version is the pool's own version, where the source
                        spells it out.
                      type: string
                  required:
                  - apiVersion
                  - kind
                  - name
                  type: object
                type: array
            required:
            - clusters
            type: object
          status:
            description: FleetClusterStatus says what became of the folder's objects.
            properties:
              actions:
                description: Actions are the next steps as sentences, with their commands
                  in them.
                items:
                  type: string
                type: array
              changedAt:
                description: ChangedAt is when a folder with later waves last changed.
                format: date-time
                type: string
              clusters:
                items:
                  description: ClusterStatus is about one cluster object.
                  properties:
                    clusterPool:
                      description: ClusterPoolStatus is about a Hive ClusterPool.
                      properties:
                        broken:
                          format: int32
                          type: integer
                        free:
                          description: Free, Reserved and Broken count the inventory,
                            if there is one. A missing entry is broken.
                          format: int32
                          type: integer
                        ready:
                          description: Ready are awake, and Standby installed and
                            asleep.
                          format: int32
                          type: integer
                        reserved:
                          format: int32
                          type: integer
                        size:
                          format: int32
                          type: integer
                        standby:
                          format: int32
                          type: integer
                      required:
                      - ready
                      - size
                      - standby
                      type: object
                    controlPlane:
                      description: ControlPlaneStatus is about a hosted cluster's
                        ControlPlaneComponents.
                      properties:
                        blocking:
                          description: Blocking is the one that most of the others
                            wait for.
                          type: string
                        done:
                          format: int32
                          type: integer
                        pending:
                          description: Pending are those that are not done.
                          items:
                            description: ComponentSummary is a component in a few
                              words.
                            properties:
                              dependsOn:
                                description: DependsOn names its dependencies. Of
                                  a control plane component, only those that it still
                                  waits for are known.
                                items:
                                  type: string
                                type: array
                              message:
                                type: string
                              name:
                                type: string
                              ready:
                                description: Ready says that it is available at its
                                  target version.
                                type: boolean
                              reason:
                                type: string
                            required:
                            - name
                            - ready
                            type: object
                          type: array
                        total:
                          format: int32
                          type: integer
                      required:
                      - done
                      - total
                      type: object
                    initialized:
                      description: Initialized says that its API server has been available.
                      type: boolean
                    installingSince:
                      description: InstallingSince is when the present stage of its
                        install began, where slipway limits that to an hour.
                      format: date-time
                      type: string
                    kind:
                      type: string
                    message:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    phase:
                      description: Phase is one word on a cluster and its pools. Registration
                        and components have conditions of their own.
                      type: string
                    reason:
                      type: string
                    registration:
                      description: Registration is NotImported, Detaching, NotAccepted,
                        ImportFailed, Joining, Available, Unavailable, Unreachable
                        or Unknown.
                      type: string
                    uid:
                      description: |-
                        UID is a type that holds unique ID values, including UUIDs.  Because we
                        don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                        intent and helps make sure that UIDs and names do not get conflated.
                      type: string
                    version:
                      description: Version is the one that it runs. Hive knows only
                        the one that it is heading for.
                      type: string
                  required:
                  - kind
                  - name
                  - phase
                  type: object
                type: array
              components:
                items:
                  description: ComponentSummary is a component in a few words.
                  properties:
                    dependsOn:
                      description: DependsOn names its dependencies. Of a control
                        plane component, only those that it still waits for are known.
                      items:
                        type: string
                      type: array
                    message:
                      type: string
                    name:
                      type: string
                    ready:
                      description: Ready says that it is available at its target version.
                      type: boolean
                    reason:
                      type: string
                  required:
                  - name
                  - ready
                  type: object
                type: array
              conditions:
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              message:
                description: Message says why the phase is other than Running, and
                  then names every other fault.
                type: string
              nextSteps:
                description: NextSteps say what a person can do about each fault,
                  the worst fault first.
                items:
                  description: NextStep is one thing to do about a fault.
                  properties:
                    command:
                      description: Command is kubectl or slipway, and then its arguments.
                        They are not quoted, and do not select a hub.
                      items:
                        type: string
                      type: array
                    deletes:
                      description: Deletes says that the command deletes something.
                      type: boolean
                    text:
                      type: string
                  required:
                  - text
                  type: object
                type: array
              observedGeneration:
                format: int64
                type: integer
              phase:
                description: Phase is the worst of the clusters' and the pools'.
                type: string
              pools:
                items:
                  description: PoolStatus is about a group of machines.
                  properties:
                    cause:
                      description: Cause is what the platform says that an incomplete
                        pool waits for. Message ends with it.
                      type: string
                    cluster:
                      type: string
                    desired:
                      description: Desired is how many machines there are to be. Updated
                        are available and of the current template, and Old of another.
                      format: int32
                      type: integer
                    kind:
                      type: string
                    message:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    old:
                      format: int32
                      type: integer
                    progressedAt:
                      description: ProgressedAt is when the counts of a pool that
                        is rolling out last changed.
                      format: date-time
                      type: string
                    reason:
                      description: |-
                        Reason is MachinesLost for a pool that was complete and has since lost machines, NoProgress for a rollout that
                        has not moved for an hour, and otherwise empty.
                      type: string
                    state:
                      description: PoolState is how far a pool's rollout has come.
                      type: string
                    targetVersion:
                      type: string
                    updated:
                      format: int32
                      type: integer
                    version:
                      description: Version is the last one at which the pool was complete,
                        and TargetVersion the one that it is to have.
                      type: string
                  required:
                  - desired
                  - kind
                  - name
                  - state
                  - updated
                  type: object
                type: array
              settledDigest:
                description: SettledDigest is the published output's digest, once
                  the cluster has settled on it. Later trouble leaves it set.
                type: string
              settledSince:
                description: SettledSince is when the cluster settled on the published
                  output. It is unset while it is not settled.
                format: date-time
                type: string
              source:
                description: Source relates the cluster to the rendered branch, if
                  that is a Fleet's.
                properties:
                  applied:
                    description: Applied is the source commit of the last output that
                      the hub has applied.
                    type: string
                  behind:
                    description: Behind is set if the source asks for a newer output
                      than the published one.
                    type: boolean
                  digest:
                    type: string
                  published:
                    description: Published is the source commit of its output on the
                      rendered branch, and Digest the digest of that output.
                    type: string
                  ring:
                    description: Ring is its ring, if the config repo has rings.
                    type: string
                type: object
              syncPending:
                description: SyncPending says that later sync waves of the folder
                  may be still to come. Argo CD's health check then lets them through.
                type: boolean
              version:
                description: Version is the one that the first cluster runs, where
                  the hub knows.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
