apiVersion: tekton.dev/v1
kind: Pipeline
metadata:
  name: slipway-render
  labels:
    app.kubernetes.io/version: "0.1"
  annotations:
    tekton.dev/displayName: Render and publish a fleet
    tekton.dev/categories: Deployment
    tekton.dev/tags: gitops, kustomize, clusters
    tekton.dev/platforms: linux/amd64,linux/arm64
    tekton.dev/pipelines.minVersion: "1.0.0"
spec:
  description: >-
    Renders a config repo of clusters, checks it, and pushes plain YAML to the rendered branch, in one pod.
  # Secrets are named by params, as tkn would prompt for each optional workspace.
  params:
  - name: url
    type: string
    description: The config repo, as an https://, http:// or ssh:// URL or user@host:path, with no password in it.
  - name: revision
    type: string
    description: The branch, tag or full commit id to render. Empty is the default branch.
    default: ""
  - name: clusters
    type: array
    description: Globs that replace those of slipway.yaml.
    default: []
  - name: output-url
    type: string
    description: The repo of the rendered branch. Empty is the config repo.
    default: ""
  - name: output-branch
    type: string
    description: The rendered branch.
    default: rendered
  - name: full
    type: string
    description: Render also the clusters that have not changed (true or false).
    default: "false"
  - name: rollback
    type: string
    description: Allow a tag or commit that is older than the published source (true or false).
    default: "false"
  - name: promote
    type: string
    description: A ring whose next clusters go, whatever they wait for.
    default: ""
  - name: rollout
    type: string
    description: The status of the clusters. Only the controller sets it.
    default: ""
  - name: dry-run
    type: string
    description: Push nothing (true or false).
    default: "false"
  - name: git-secret
    type: string
    description: The Secret with the Git credentials, if it exists.
    default: slipway-git
  - name: output-secret
    type: string
    description: The Secret with the credentials for the rendered branch. If it does not exist, git-secret serves.
    default: slipway-git-output
  - name: forge-secret
    type: string
    description: The Secret with the key token, or a GitHub App, for the forge's API. If it does not exist, the forge is told nothing.
    default: slipway-forge
  - name: forge
    type: string
    description: The kind of forge (github, gitlab or gitea). Empty goes by the host's name.
    default: ""
  - name: forge-api
    type: string
    description: The URL of the forge's API. Empty goes by the host.
    default: ""
  - name: status-name
    type: string
    description: The name of the commit status, and of the comment on a pull request.
    default: slipway
  results:
  - name: source
    description: The source commit.
    value: $(tasks.render.results.source)
  - name: published
    description: The commit that was pushed, or empty if none was.
    value: $(tasks.render.results.published)
  - name: counts
    description: JSON with the numbers of folders, of those changed, removed, failed and held, and of errors and warnings.
    value: $(tasks.render.results.counts)
  - name: message
    description: One line on the outcome, with the first error.
    value: $(tasks.render.results.message)
  tasks:
  - name: render
    taskRef: {name: slipway-render}
    # The run's own timeout holds, and not Tekton's default for a task.
    timeout: "0"
    params:
    - {name: url, value: $(params.url)}
    - {name: revision, value: $(params.revision)}
    - {name: clusters, value: ["$(params.clusters[*])"]}
    - {name: output-url, value: $(params.output-url)}
    - {name: output-branch, value: $(params.output-branch)}
    - {name: full, value: $(params.full)}
    - {name: rollback, value: $(params.rollback)}
    - {name: promote, value: $(params.promote)}
    - {name: rollout, value: $(params.rollout)}
    - {name: dry-run, value: $(params.dry-run)}
    - {name: git-secret, value: $(params.git-secret)}
    - {name: output-secret, value: $(params.output-secret)}
    - {name: forge-secret, value: $(params.forge-secret)}
    - {name: forge, value: $(params.forge)}
    - {name: forge-api, value: $(params.forge-api)}
    - {name: status-name, value: $(params.status-name)}
