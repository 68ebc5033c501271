apiVersion: tekton.dev/v1beta1
kind: StepAction
metadata:
  name: slipway-fetch
  labels:
    app.kubernetes.io/version: "0.1"
  annotations:
    tekton.dev/displayName: slipway fetch
    tekton.dev/categories: Deployment
    tekton.dev/tags: gitops, kustomize, clusters
    tekton.dev/platforms: linux/amd64,linux/arm64
    tekton.dev/pipelines.minVersion: "1.0.0"
spec:
  description: >-
    Reads the rendered branch and the source into the work folder, and plans which clusters to render.
  params:
  - name: work
    type: string
    description: The folder that the steps share.
    default: /var/slipway
  - name: url
    type: string
    description: The config repo, as an https://, http:// or ssh:// URL or user@host:path, with no password in it.
  - name: revision
    type: string
    description: The branch, tag or full commit id to render. Empty is the default branch.
    default: ""
  - name: base
    type: string
    description: For a preview, the branch to compare with.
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
  - name: credentials
    type: string
    description: The volume with the Git credentials.
  - name: output-credentials
    type: string
    description: The volume with the credentials for the rendered branch. If it is empty, the others serve.
  - name: more-credentials
    type: string
    description: More folders with Git credentials, separated by colons.
    default: ""
  results:
  - name: source
    description: The source commit.
  - name: message
    description: Why the step failed, if it did.
  image: slipway
  command: [/slipway, step, fetch]
  args:
  - --work=$(params.work)
  - --url=$(params.url)
  - --to=$(params.output-url)
  - --branch=$(params.output-branch)
  - --ref=$(params.revision)
  - --base=$(params.base)
  - --full=$(params.full)
  - --rollback=$(params.rollback)
  - --promote=$(params.promote)
  - --rollout=$(params.rollout)
  - --hub-crds=/var/hub-crds
  - --result=$(step.results.source.path)
  - --result=$(step.results.message.path)
  - --
  - $(params.clusters[*])
  env:
  - name: SLIPWAY_GIT_CREDENTIALS
    value: /var/credentials/git:$(params.more-credentials)
  - name: SLIPWAY_OUTPUT_CREDENTIALS
    value: /var/credentials/output
  volumeMounts:
  - {name: $(params.credentials), mountPath: /var/credentials/git, readOnly: true}
  - {name: $(params.output-credentials), mountPath: /var/credentials/output, readOnly: true}
