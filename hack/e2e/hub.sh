#!/usr/bin/env bash
# Usage: hack/e2e/hub.sh COMMAND...
#
# Runs a command beside a real one-node cluster with Tekton and Gitea, all in namespaces of their own with no way out.
# The hub ends with the command, and leaves its logs in $HUB_DIR/log. Run it by way of make, which builds what it needs.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
HUB_DIR=$(realpath -m "${HUB_DIR:-$root/bin/hub}")
logs=$HUB_DIR/log
tools=$root/bin/tools
# A memory file system that only the hub sees.
state=/run/hub
node_ip=10.244.0.1

# start LOG COMMAND... runs a server in a session of its own, out of the reach of a Ctrl-C in the hub's shell.
start() { setsid "${@:2}" </dev/null &>"$logs/$1" & }

await() {
  local deadline=$((SECONDS + 120))
  until "$@" &>"$logs/await"; do
    if ((SECONDS > deadline)); then
      echo "The hub did not start. Its logs are in $logs. This kept failing: $*" >&2
      cat "$logs/await" >&2
      exit 1
    fi
    sleep 0.3
  done
}

isolate() {
  mkdir -p "$HUB_DIR"
  exec 9>"$HUB_DIR/lock"
  flock --nonblock 9 || { echo "A hub is running in $HUB_DIR. For a second one, set HUB_DIR." >&2 && exit 1; }
  rm -rf "$logs"
  mkdir "$logs"
  echo $$ >"$HUB_DIR/pid"
  # Inside, no proxy can be reached, and nothing of the caller's own cluster or forge is to be used.
  unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY KUBERNETES_SERVICE_{HOST,PORT} "${!E2E_@}"
  TEKTON_SOURCE=$(go -C "$root/tools/tekton" list -m -f '{{.Dir}}' github.com/tektoncd/pipeline)
  [ -d "$TEKTON_SOURCE" ] || { echo "Tekton's module is missing: run 'go -C tools/tekton mod download'." >&2 && exit 1; }
  HUB_INSIDE=1 TEKTON_SOURCE=$TEKTON_SOURCE \
    exec unshare --net --mount --pid --uts --ipc --fork --kill-child --mount-proc "$0" "$@"
}

# Names what the tests look for, and keeps it for enter.sh.
describe() {
  export E2E_KUBECONFIG=$KUBECONFIG E2E_IMAGE=localhost/slipway:e2e E2E_BUSYBOX_IMAGE=localhost/busybox:e2e
  export E2E_GITEA_URL=$gitea_url E2E_GITEA_TOKEN=$gitea_token E2E_ETCD_URL=http://127.0.0.1:2379
  export E2E_WEBHOOK_URL=https://$node_ip/api/v1/namespaces/slipway/services/slipway-controller:webhook/proxy
  declare -p PATH KUBECONFIG "${!E2E_@}" >"$state/env"
}

[ $# -gt 0 ] || { echo "Usage: $0 COMMAND..." >&2 && exit 2; }
[ $$ = 1 ] && [ -n "${HUB_INSIDE:-}" ] || isolate "$@"

source "$root/hack/e2e/node.sh"
source "$root/hack/e2e/tekton.sh"
source "$root/hack/e2e/gitea.sh"
export PATH=$root/bin:$PATH:$tools/hub/bin:/usr/sbin:/sbin
start_node "$tools"/images/*.tar "$root/bin/e2e-image.tar"
start_gitea
start_tekton
describe
echo "The hub is up after $SECONDS s."

trap stop_pods EXIT
"$@"
