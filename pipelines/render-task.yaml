apiVersion: tekton.dev/v1
kind: Task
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
  workspaces:
  - name: basic-auth
    description: A .git-credentials file, as an alternative to git-secret.
    optional: true
    readOnly: true
  - name: ssh-directory
    description: A .ssh folder with a key and known_hosts, as an alternative to git-secret.
    optional: true
    readOnly: true
  - name: ssl-ca-directory
    description: A ca-bundle.crt to trust for Git and the forge.
    optional: true
    readOnly: true
  results:
  - name: source
    description: The source commit.
    value: $(steps.report.results.source)
  - name: published
    description: The commit that was pushed, or empty if none was.
    value: $(steps.report.results.published)
  - name: counts
    description: JSON with the numbers of folders, of those changed, removed, failed and held, and of errors and warnings.
    value: $(steps.report.results.counts)
  - name: message
    description: One line on the outcome, with the first error.
    value: $(steps.report.results.message)
  stepTemplate:
    # The restricted Pod Security level, under whichever UID the cluster assigns.
    securityContext:
      runAsNonRoot: true
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      seccompProfile: {type: RuntimeDefault}
    volumeMounts:
    - {name: work, mountPath: /var/slipway}
    - {name: hub-crds, mountPath: /var/hub-crds, readOnly: true}
  volumes:
  - name: work
    emptyDir: {}
  - name: git
    secret: {secretName: $(params.git-secret), optional: true}
  - name: output
    secret: {secretName: $(params.output-secret), optional: true}
  - name: forge
    projected:
      sources:
      - secret:
          name: $(params.forge-secret)
          optional: true
          items:
          - {key: token, path: token}
          - {key: githubAppID, path: githubAppID}
          - {key: githubAppInstallationID, path: githubAppInstallationID}
          - {key: githubAppPrivateKey, path: githubAppPrivateKey}
          - {key: githubAppBaseURL, path: githubAppBaseURL}
          - {key: githubAppEnterpriseBaseUrl, path: githubAppEnterpriseBaseUrl}
      # Of the Git credentials, the report gets only whom to trust.
      - secret:
          name: $(params.git-secret)
          optional: true
          items: [{key: ca.crt, path: ca.crt}, {key: ca-bundle.crt, path: ca-bundle.crt}]
  # The controller writes it, so that the pod needs no access to the API server.
  - name: hub-crds
    configMap: {name: slipway-hub-crds, optional: true}
  steps:
  - name: fetch
    ref: {name: slipway-fetch}
    # The CRD requires mountPath. An empty one is the workspace's own.
    workspaces:
    - {name: basic-auth, mountPath: ""}
    - {name: ssh-directory, mountPath: ""}
    - {name: ssl-ca-directory, mountPath: ""}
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
    - {name: credentials, value: git}
    - {name: output-credentials, value: output}
    - {name: more-credentials, value: "$(workspaces.basic-auth.path):$(workspaces.ssh-directory.path):$(workspaces.ssl-ca-directory.path)"}
  - name: kustomize
    ref: {name: slipway-kustomize}
  - name: json-patch
    ref: {name: slipway-json-patch}
  - name: check
    ref: {name: slipway-check}
  # A step of your own goes here, at /spec/steps/4. It finds the new YAML in /var/slipway/rendered.
  - name: publish
    ref: {name: slipway-publish}
    workspaces:
    - {name: basic-auth, mountPath: ""}
    - {name: ssh-directory, mountPath: ""}
    - {name: ssl-ca-directory, mountPath: ""}
    params:
    - {name: url, value: $(params.url)}
    - {name: output-url, value: $(params.output-url)}
    - {name: output-branch, value: $(params.output-branch)}
    - {name: dry-run, value: $(params.dry-run)}
    - {name: credentials, value: git}
    - {name: output-credentials, value: output}
    - {name: more-credentials, value: "$(workspaces.basic-auth.path):$(workspaces.ssh-directory.path):$(workspaces.ssl-ca-directory.path)"}
  - name: report
    ref: {name: slipway-report}
    workspaces:
    - {name: ssl-ca-directory, mountPath: ""}
    params:
    - {name: url, value: $(params.url)}
    - {name: forge, value: $(params.forge)}
    - {name: forge-api, value: $(params.forge-api)}
    - {name: status-name, value: $(params.status-name)}
    - {name: forge-credentials, value: forge}
    - {name: more-credentials, value: $(workspaces.ssl-ca-directory.path)}
