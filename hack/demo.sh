#!/usr/bin/env bash
# Shows what slipway is for, on a scratch copy of examples/fleet. It fails if a step does not do what it says.
set -euo pipefail
cd "$(dirname "$0")/.."

demo=bin/demo
export PATH=$PWD/bin:$PATH

# The user's Git settings (signing, hooks, a repo named in the environment) must not reach the scratch repo.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=demo GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_NAME=demo GIT_COMMITTER_EMAIL=demo@example.com

say() { printf '\n== %s\n' "$1"; }

fail() {
  printf '%s\n\nThe demo failed: %s\n' "${output:-}" "$1" >&2
  exit 1
}

# edit SCRIPT FILE... is sed -i, which differs between systems.
edit() {
  local file text
  for file in "${@:2}"; do
    text=$(sed "$1" "$file")
    printf '%s\n' "$text" >"$file"
  done
}

# run CODE COMMAND... runs a command that must exit with CODE, and keeps what it prints in $output.
run() {
  local code=0
  output=$("${@:2}" 2>&1) || code=$?
  [ "$code" = "$1" ] || fail "'${*:2}' exited with $code, not $1"
}

# show is run, and prints the command and its output. To fit a screen, it leaves out blank lines, the kinds that have no
# schema, and a diff's fields.
show() {
  printf '$ %s\n' "${*:2}"
  run "$@"
  sed -e '/^$/d' -e '/^Not checked: /d' -e '/^[A-Za-z]*\/.* changed in /,$d' <<<"$output"
}

printed() { [[ $output == *"$1"* ]] || fail "the output lacks '$1'"; }

# published CLUSTER TEXT fails unless the cluster's files on the rendered branch have the text.
published() { git grep --quiet --fixed-strings "$2" rendered -- "clusters/$1" || fail "$1 is not published with '$2'"; }

rm -rf "$demo"
mkdir -p "$demo"
cp -R examples/fleet "$demo/fleet"
cd "$demo/fleet"
printf '\n# There is no hub to get the CRDs from.\nrules: {schema-missing: "off"}\n' >>slipway.yaml
git init --quiet --initial-branch=main
git add --all --force
git commit --quiet --message "Add the fleet"
run 0 slipway publish
echo "The six clusters of examples/fleet are published to a scratch repo. Output is shortened."

say "1. A mistake is caught. One of prod-east's zones is now in another region."
edit '/^compute:/,/^networking:/s/us-east-2c/us-west-2c/' clusters/prod-east/install-config.yaml
show 1 slipway check
printed '"us-west-2c" is not a zone of the region us-east-2'
git restore .

say "2. A teardown is refused. The folder of prod-east is deleted."
git rm -r --quiet clusters/prod-east
git commit --quiet --message "Tidy up"
show 1 slipway publish
printed "[cluster-destroyed]"
published prod-east "kind: ClusterDeployment"
git revert --no-edit HEAD >/dev/null

say "3. A diff says what a change does. Two lines of a shared base get a new release."
edit 's/4\.19\.10/4.19.12/' bases/hosted-aws/{hosted-cluster,node-pool}.yaml
show 0 slipway diff --base main
printed "upgrades the HostedCluster <cluster> from 4.19.10 to 4.19.12"
printed "5 machines in 2 clusters"

say "4. A canary goes first. That change is committed, and reaches web before data."
git commit --quiet --all --message "Upgrade the hosted clusters to 4.19.12"
show 0 slipway publish
published web 4.19.12
published data 4.19.10

git clone --quiet --branch rendered . ../rendered
printf '\nThe repo is in %s, and the YAML for Argo CD in %s.\n' "$demo/fleet" "$demo/rendered"
echo "To go on: bin/slipway publish $demo/fleet --promote prod"
