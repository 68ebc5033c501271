apiVersion: tekton.dev/v1
kind: Task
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
    value: $(steps.migrate-propose.results.reason)
  - name: message
    description: One line on the outcome.
    value: $(steps.migrate-propose.results.message)
  stepTemplate:
    # The restricted Pod Security level, under whichever UID the cluster assigns.
    securityContext:
      runAsNonRoot: true
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      seccompProfile: {type: RuntimeDefault}
    volumeMounts:
    - {name: work, mountPath: /var/slipway}
  volumes:
  - name: work
    emptyDir: {}
  - name: git
    secret: {secretName: $(params.git-secret), optional: true}
  - name: output
    secret: {secretName: $(params.output-secret), optional: true}
  - name: forge
    secret:
      secretName: $(params.forge-secret)
      optional: true
      items:
      - {key: token, path: token}
      - {key: githubAppID, path: githubAppID}
      - {key: githubAppInstallationID, path: githubAppInstallationID}
      - {key: githubAppPrivateKey, path: githubAppPrivateKey}
      - {key: githubAppBaseURL, path: githubAppBaseURL}
      - {key: githubAppEnterpriseBaseUrl, path: githubAppEnterpriseBaseUrl}
  # Not mounted automatically, so that only one step gets the token.
  - name: hub
    projected:
      sources:
      - serviceAccountToken: {path: token}
      - configMap:
          name: kube-root-ca.crt
          items: [{key: ca.crt, path: ca.crt}]
  steps:
  - name: migrate-fetch
    ref: {name: slipway-migrate-fetch}
    params:
    - {name: url, value: $(params.url)}
    - {name: revision, value: $(params.revision)}
    - {name: step, value: $(params.step)}
    - {name: mode, value: $(params.mode)}
    - {name: credentials, value: git}
  - name: migrate-plan
    ref: {name: slipway-migrate-plan}
    params:
    - {name: clusters, value: ["$(params.clusters[*])"]}
  - name: migrate-hub
    ref: {name: slipway-migrate-hub}
    params:
    - {name: hosted-clusters, value: $(params.hosted-clusters)}
    - {name: field-manager, value: $(params.field-manager)}
    - {name: hub-credentials, value: hub}
  - name: migrate-propose
    ref: {name: slipway-migrate-propose}
    params:
    - {name: url, value: $(params.url)}
    - {name: forge, value: $(params.forge)}
    - {name: forge-api, value: $(params.forge-api)}
    - {name: credentials, value: git}
    - {name: output-credentials, value: output}
    - {name: forge-credentials, value: forge}
