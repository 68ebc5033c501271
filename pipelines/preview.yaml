apiVersion: tekton.dev/v1
kind: Pipeline
metadata:
  name: slipway-preview
  labels:
    app.kubernetes.io/version: "0.1"
  annotations:
    tekton.dev/displayName: Preview a change to a fleet
    tekton.dev/categories: Deployment
    tekton.dev/tags: gitops, kustomize, clusters
    tekton.dev/platforms: linux/amd64,linux/arm64
    tekton.dev/pipelines.minVersion: "1.0.0"
spec:
  description: >-
    Checks a change to a config repo and shows what it does to the hub. It has no step that pushes.
  # Secrets are named by params, as tkn would prompt for each optional workspace.
  params:
  - name: url
    type: string
    description: The config repo, as an https://, http:// or ssh:// URL or user@host:path, with no password in it.
  - name: revision
    type: string
    description: The branch, ref or full commit id of the change. Empty is the default branch.
    default: ""
  - name: base
    type: string
    description: The branch that the change is to be merged into.
    default: main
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
    description: The rendered branch. It need not exist yet.
    default: rendered
  - name: pull-request
    type: string
    description: The number of the pull request to comment on, or 0.
    default: "0"
  - name: git-secret
    type: string
    description: The Secret with the Git credentials, if it exists. They need no right to push.
    default: slipway-git
  - name: output-secret
    type: string
    description: The Secret with the credentials to read output-url with. If it does not exist, git-secret serves.
    default: slipway-no-secret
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
    default: slipway/preview
  results:
  - name: source
    description: The source commit.
    value: $(tasks.preview.results.source)
  - name: counts
    description: JSON with the numbers of folders, of those changed, removed, failed and held, and of errors and warnings.
    value: $(tasks.preview.results.counts)
  - name: message
    description: One line on the outcome, with the first error.
    value: $(tasks.preview.results.message)
  tasks:
  - name: preview
    taskRef: {name: slipway-preview}
    # The run's own timeout holds, and not Tekton's default for a task.
    timeout: "0"
    params:
    - {name: url, value: $(params.url)}
    - {name: revision, value: $(params.revision)}
    - {name: base, value: $(params.base)}
    - {name: clusters, value: ["$(params.clusters[*])"]}
    - {name: output-url, value: $(params.output-url)}
    - {name: output-branch, value: $(params.output-branch)}
    - {name: pull-request, value: $(params.pull-request)}
    - {name: git-secret, value: $(params.git-secret)}
    - {name: output-secret, value: $(params.output-secret)}
    - {name: forge-secret, value: $(params.forge-secret)}
    - {name: forge, value: $(params.forge)}
    - {name: forge-api, value: $(params.forge-api)}
    - {name: status-name, value: $(params.status-name)}
