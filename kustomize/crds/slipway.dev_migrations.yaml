---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: migrations.slipway.dev
spec:
  group: slipway.dev
  names:
    categories:
    - slipway
    kind: Migration
    listKind: MigrationList
    plural: migrations
    singular: migration
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.fleet
      name: Fleet
      type: string
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .status.step
      name: Step
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Migration takes a Fleet's Cluster API objects from v1beta1 to
          v1beta2, in Git and on the hub. It lives beside its Fleet.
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
            description: MigrationSpec says what to migrate. A change to anything
              but Suspend starts again from the first step.
            properties:
              clusters:
                description: Clusters names FleetClusters. Empty is all of the Fleet's,
                  and only then is storage migrated.
                items:
                  minLength: 1
                  type: string
                maxItems: 500
                type: array
              contract:
                description: Contract fills in the v1beta2 initialization fields that
                  hosted clusters' objects lack.
                type: boolean
              fleet:
                maxLength: 63
                minLength: 1
                type: string
              mode:
                default: Plan
                description: MigrationMode is Plan, which writes nothing, or Apply.
                enum:
                - Plan
                - Apply
                type: string
              suspend:
                description: Suspend stops the step that is under way. Clearing it
                  resumes with that step.
                type: boolean
            required:
            - fleet
            type: object
          status:
            description: MigrationStatus holds all that the controller remembers.
            properties:
              conditions:
                description: Conditions are Ready, and one for each step, which is
                  true once the step is behind.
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
              inputs:
                description: Inputs is a hash of the settings, and of the request,
                  that the conditions are about.
                type: string
              observedGeneration:
                format: int64
                type: integer
              run:
                description: Run is the last run of that step. Its revision is the
                  Fleet's when it started.
                properties:
                  attempt:
                    description: Attempt counts the runs of the same work, from 1.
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
                  result:
                    description: Result is empty while the run is under way.
                    type: string
                  revision:
                    description: Revision is the source commit.
                    type: string
                required:
                - attempt
                - name
                - revision
                type: object
              sequence:
                description: Sequence counts the runs. Their names follow from it,
                  so that none can be started twice.
                format: int64
                type: integer
              step:
                description: Step is the first that is not behind.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
