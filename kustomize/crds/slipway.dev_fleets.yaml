---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: fleets.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: Fleet
    listKind: FleetList
    plural: fleets
    singular: fleet
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.counts.folders
      name: Folders
      type: integer
    - jsonPath: .status.counts.failed
      name: Failed
      type: integer
    - jsonPath: .status.clusters.total
      name: Clusters
      type: integer
    - jsonPath: .status.clusters.troubled
      name: Troubled
      type: integer
    - jsonPath: .status.rollout.phase
      name: Rollout
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.lastPublishedRevision
      name: Published
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Fleet keeps a rendered branch up with a config repo. It lives
          in slipway's namespace.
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
            description: FleetSpec says what to render, and where to.
            properties:
              forge:
                description: Forge sets commit statuses and comments on pull requests.
                properties:
                  api:
                    description: API is the API's URL, where it is not the usual one
                      for the source's host.
                    pattern: ^https?://[^@\s]+$
                    type: string
                  kind:
                    description: Kind is needed where the host's name does not tell.
                    enum:
                    - github
                    - gitlab
                    - gitea
                    type: string
                  pullRequests:
                    default: Own
                    description: 'PullRequests says which get a preview: those from
                      the repo''s Own branches, All with those from forks, or None.'
                    enum:
                    - Own
                    - All
                    - None
                    type: string
                  secretRef:
                    description: SecretRef names a Secret whose key "token" is the
                      API token, or that has the keys of a GitHub App.
                    properties:
                      name:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                required:
                - secretRef
                type: object
              historyLimit:
                default: 10
                description: HistoryLimit is how many finished runs to keep, and as
                  many previews.
                format: int32
                minimum: 1
                type: integer
              interval:
                default: 1m
                description: Interval is how often to look at the source without a
                  webhook.
                type: string
                x-kubernetes-validations:
                - message: must be a duration of 1s or more
                  rule: duration(self) >= duration('1s')
              migration:
                description: Migration has the controller keep a Migration in this
                  mode, once a cluster uses Cluster API's v1beta1. It takes the component
                  migration.
                enum:
                - Plan
                - Apply
                type: string
              output:
                default: {}
                description: FleetOutput is the rendered branch. No two Fleets may
                  share one.
                properties:
                  branch:
                    default: rendered
                    description: GitRef is a branch, tag or commit.
                    maxLength: 255
                    pattern: ^[^-\s~^:?*\[\\][^\s~^:?*\[\\]*$
                    type: string
                  secretRef:
                    description: SecretRef names the credentials to push with. It
                      defaults to the source's.
                    properties:
                      name:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  url:
                    description: URL defaults to the source's.
                    maxLength: 2048
                    pattern: ^((https?|ssh)://([^/:@\s]+@)?[^/@\s]+/|([^-/:@\s][^/:@\s]*@)?[^-/:@\s][^/:@\s]*:/?[^/\s])\S*$
                    type: string
                type: object
              pullSecretRef:
                description: PullSecretRef is copied to each namespace that asks for
                  it. It takes the component pull-secret.
                properties:
                  name:
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              source:
                description: FleetSource is the config repo.
                properties:
                  branch:
                    default: main
                    description: Branch is followed, and is the base of the pull requests
                      that get a preview.
                    maxLength: 255
                    pattern: ^[^-\s~^:?*\[\\][^\s~^:?*\[\\]*$
                    type: string
                  clusters:
                    description: Clusters are globs that replace those of slipway.yaml,
                      for a Fleet that serves a part of the repo.
                    items:
                      minLength: 1
                      type: string
                    type: array
                  revision:
                    description: Revision pins the Fleet to a tag or a full commit
                      id, which may be older than what is published.
                    maxLength: 255
                    pattern: ^[^-\s~^:?*\[\\][^\s~^:?*\[\\]*$
                    type: string
                  secretRef:
                    description: SecretRef names the credentials to read with. Previews
                      get these, so let them have no right to push.
                    properties:
                      name:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  url:
                    description: GitURL is https://, http://, ssh:// or user@host:path.
                      It holds no password.
                    maxLength: 2048
                    pattern: ^((https?|ssh)://([^/:@\s]+@)?[^/@\s]+/|([^-/:@\s][^/:@\s]*@)?[^-/:@\s][^/:@\s]*:/?[^/\s])\S*$
                    type: string
                required:
                - url
                type: object
              suspend:
                description: Suspend starts no new run or preview. One that is under
                  way goes on.
                type: boolean
              timeout:
                default: 30m
                description: Timeout ends a run that takes longer. It is then tried
                  again.
                type: string
                x-kubernetes-validations:
                - message: must be a duration of 1s or more
                  rule: duration(self) >= duration('1s')
              webhook:
                description: Webhook lets the forge tell of a push, at /hooks/NAME.
                  Without it, every call is refused.
                properties:
                  secretRef:
                    description: SecretRef names a Secret whose key "secret" is the
                      webhook's secret or token.
                    properties:
                      name:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                required:
                - secretRef
                type: object
            required:
            - source
            type: object
          status:
            description: FleetStatus holds all that the controller remembers, so that
              it depends on no old PipelineRun.
            properties:
              clusters:
                description: Clusters sums up the Fleet's FleetClusters.
                properties:
                  phases:
                    additionalProperties:
                      format: int32
                      type: integer
                    type: object
                    x-kubernetes-map-type: atomic
                  total:
                    format: int32
                    type: integer
                  troubled:
                    description: Troubled are those in a phase that calls for a look.
                    format: int32
                    type: integer
                required:
                - total
                - troubled
                type: object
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
              counts:
                description: Counts are those of the last run that reached its report.
                properties:
                  changed:
                    format: int32
                    type: integer
                  errors:
                    format: int32
                    type: integer
                  failed:
                    format: int32
                    type: integer
                  folders:
                    format: int32
                    type: integer
                  held:
                    format: int32
                    type: integer
                  removed:
                    format: int32
                    type: integer
                  waiting:
                    format: int32
                    type: integer
                  warnings:
                    format: int32
                    type: integer
                required:
                - changed
                - errors
                - failed
                - folders
                - held
                - removed
                - warnings
                type: object
              lastAttemptedRevision:
                description: LastAttemptedRevision is the source commit of the last
                  run.
                type: string
              lastPublishedRevision:
                description: LastPublishedRevision is the source commit that the rendered
                  branch was last made from.
                type: string
              leftBehind:
                description: LeftBehind are the first of the folders that keep their
                  last output because of an error. counts.failed counts all.
                items:
                  type: string
                type: array
              observedGeneration:
                format: int64
                type: integer
              previews:
                description: Previews are those of the open pull requests.
                items:
                  description: Preview is a run of slipway-preview.
                  properties:
                    attempt:
                      description: Attempt counts the runs of the same work, from
                        1.
                      format: int32
                      type: integer
                    finishedAt:
                      format: date-time
                      type: string
                    message:
                      type: string
                    name:
                      type: string
                    previousMessage:
                      description: PreviousMessage is the message of the attempt before
                        this one, for a run that renders or migrates.
                      type: string
                    pullRequest:
                      format: int32
                      type: integer
                    result:
                      description: Result is empty while the run is under way.
                      type: string
                    revision:
                      description: Revision is the source commit.
                      type: string
                  required:
                  - attempt
                  - name
                  - pullRequest
                  - revision
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - pullRequest
                x-kubernetes-list-type: map
              reflected:
                description: Reflected says how far the FleetClusters' status has
                  followed the rendered branch.
                properties:
                  absent:
                    items:
                      description: AbsentCluster is a FleetCluster that is published,
                        and is not on the hub.
                      properties:
                        labels:
                          additionalProperties:
                            type: string
                          type: object
                        name:
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  absentCount:
                    description: AbsentCount counts the clusters of that commit that
                      have no FleetCluster yet, and Absent lists the first of them.
                    format: int32
                    type: integer
                  commit:
                    description: Commit is the last rendered commit that the status
                      of all its FleetClusters has taken into account.
                    type: string
                type: object
              renderedCommit:
                description: RenderedCommit is the rendered branch's commit, as last
                  seen.
                type: string
              rollout:
                description: Rollout is set if the config repo has rings.
                properties:
                  phase:
                    description: RolloutPhase is one word on a rollout.
                    type: string
                  rings:
                    items:
                      description: RingStatus counts a ring's clusters, each under
                        one heading, and says what the ring waits for.
                      properties:
                        approval:
                          description: Approval is set if some of its clusters need
                            an approval, whatever else they wait for.
                          type: boolean
                        behind:
                          description: Behind wait for their new output.
                          format: int32
                          type: integer
                        changing:
                          description: Changing have their new output, and are not
                            known to have settled.
                          format: int32
                          type: integer
                        failed:
                          description: Failed have their new output and are unhealthy,
                            or fail their checks.
                          format: int32
                          type: integer
                        failedClusters:
                          description: FailedClusters are the folders of the first
                            failed clusters.
                          items:
                            type: string
                          type: array
                        maxConcurrent:
                          description: MaxConcurrent is how many of them change at
                            one time, if the ring limits that.
                          format: int32
                          type: integer
                        name:
                          type: string
                        passedOver:
                          description: PassedOver sleep or are held.
                          format: int32
                          type: integer
                        soaking:
                          description: Soaking have settled, for less than the ring's
                            soak.
                          format: int32
                          type: integer
                        stopped:
                          description: Stopped is set if the ring's failed clusters
                            stop the rollout.
                          type: boolean
                        total:
                          format: int32
                          type: integer
                        upToDate:
                          description: UpToDate are the rest.
                          format: int32
                          type: integer
                        waiting:
                          description: Waiting is what its next cluster waits for,
                            if one waits.
                          properties:
                            message:
                              type: string
                            reason:
                              description: WaitReason is the kind of a Wait.
                              type: string
                            until:
                              description: Until is when the soak ends or the window
                                opens.
                              format: date-time
                              type: string
                          required:
                          - message
                          - reason
                          type: object
                        window:
                          description: Window is the ring's, if it has one.
                          properties:
                            duration:
                              description: Duration is how long the window stays open,
                                such as 4h.
                              type: string
                            schedule:
                              description: Schedule is a cron expression for when
                                the window opens, such as "0 2 * * 6".
                              type: string
                            timeZone:
                              description: TimeZone is the schedule's, such as Europe/Berlin.
                                The default is UTC.
                              type: string
                          required:
                          - duration
                          - schedule
                          type: object
                      required:
                      - name
                      - total
                      type: object
                    type: array
                  serial:
                    description: Serial identifies the output that waits. An approval
                      covers no output of a later serial.
                    format: int64
                    type: integer
                required:
                - phase
                type: object
              rolloutReported:
                description: RolloutReported is what the forge was last told of a
                  rollout.
                properties:
                  description:
                    type: string
                  revision:
                    type: string
                  state:
                    type: string
                required:
                - description
                - revision
                - state
                type: object
              run:
                description: Run is the last run.
                properties:
                  attempt:
                    description: Attempt counts the runs of the same work, from 1.
                    format: int32
                    type: integer
                  finishedAt:
                    format: date-time
                    type: string
                  inputs:
                    description: Inputs is a hash of the Fleet's settings, and of
                      the request, that the run was started with.
                    type: string
                  message:
                    type: string
                  name:
                    type: string
                  offer:
                    description: Offer identifies the step of a rollout that the run
                      was to take. The same step is tried again only after a pause.
                    type: string
                  previousMessage:
                    description: PreviousMessage is the message of the attempt before
                      this one, for a run that renders or migrates.
                    type: string
                  promotion:
                    description: Promotion is the ID of the promotion that the run
                      was given.
                    type: string
                  result:
                    description: Result is empty while the run is under way.
                    type: string
                  revision:
                    description: Revision is the source commit.
                    type: string
                  sequence:
                    description: Sequence numbers the Fleet's runs. Their names follow
                      from it, so that none can be started twice.
                    format: int64
                    type: integer
                required:
                - attempt
                - inputs
                - name
                - revision
                - sequence
                type: object
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name is a label value, so at most 63 characters
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
