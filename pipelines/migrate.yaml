apiVersion: tekton.dev/v1
kind: Pipeline
metadata:
  name: slipway-migrate
  labels:
    app.kubernetes.io/version: "0.1"
  annotations:
    tekton.dev/displayName: Migrate a fleet to Cluster API v1beta2
    tekton.dev/categories: Deployment
    tekton.dev/tags: gitops, kustomize, clusters
    tekton.dev/platforms: linux/amd64,linux/arm64
    tekton.dev/pipelines.minVersion: "1.0.0"
spec:
  description: >-
    Runs one step of a migration from Cluster API v1beta1 to v1beta2, under the ServiceAccount slipway-migration.
  params:
  - name: url
    type: string
    description: The config repo, as an https://, http:// or ssh:// URL or user@host:path, with no password in it.
  - name: revision
    type: string
    description: The source branch. Empty is the default branch.
    default: ""
  - name: step
    type: string
    description: Inventory, Verify, Propose, Storage or Contract.
    default: Inventory
  - name: mode
    type: string
    description: Plan, which writes nothing, or Apply.
    default: Plan
  - name: clusters
    type: array
    description: Globs of the folders to migrate. Empty is those of slipway.yaml.
    default: []
  - name: hosted-clusters
    type: string
    description: For Contract, NAMESPACE/NAME of HostedClusters, separated by spaces. Empty is all.
    default: ""
  - name: field-manager
    type: string
    description: The field manager that syncs the rendered branch, as which the dry run applies.
    default: argocd-controller
  - name: git-secret
    type: string
    description: The Secret with the Git credentials, if it exists.
    default: slipway-git
  - name: output-secret
    type: string
    description: The Secret with the credentials to push a branch to the config repo. If it does not exist, git-secret serves.
    default: slipway-no-secret
  - name: forge-secret
    type: string
    description: The Secret with the key token, or a GitHub App, for the forge's API. If it does not exist, no pull request is opened.
    default: slipway-forge
  - name: forge
    type: string
    description: The kind of forge (github, gitlab or gitea). Empty goes by the host's name.
    default: ""
  - name: forge-api
    type: string
    description: The URL of the forge's API. Empty goes by the host.
    default: ""
  results:
  - name: reason
    description: Done, Planned, or Waiting where the step has to run again later.
    value: $(tasks.migrate.results.reason)
  - name: message
    description: One line on the outcome.
    value: $(tasks.migrate.results.message)
  tasks:
  - name: migrate
    taskRef: {name: slipway-migrate}
    # The run's own timeout holds, and not Tekton's default for a task.
    timeout: "0"
    params:
    - {name: url, value: $(params.url)}
    - {name: revision, value: $(params.revision)}
    - {name: step, value: $(params.step)}
    - {name: mode, value: $(params.mode)}
    - {name: clusters, value: ["$(params.clusters[*])"]}
    - {name: hosted-clusters, value: $(params.hosted-clusters)}
    - {name: field-manager, value: $(params.field-manager)}
    - {name: git-secret, value: $(params.git-secret)}
    - {name: output-secret, value: $(params.output-secret)}
    - {name: forge-secret, value: $(params.forge-secret)}
    - {name: forge, value: $(params.forge)}
    - {name: forge-api, value: $(params.forge-api)}
