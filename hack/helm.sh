#!/usr/bin/env bash
# Usage: hack/helm.sh OUTPUT
#
# Provides the Helm that the tests compare with: conda-forge's build where micromamba is at hand, else one from source.
# Its minor version is that of the library in go.mod.
set -euo pipefail
output=$PWD/$1 version=4.2.0

mkdir -p "$(dirname "$output")"
scratch=$(mktemp -d "$output.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
if ! command -v micromamba >/dev/null ||
  ! micromamba create --quiet --yes --prefix "$scratch/helm" --override-channels --channel conda-forge "kubernetes-helm==$version" >/dev/null; then
  CGO_ENABLED=0 GOBIN=$scratch/helm/bin go install "helm.sh/helm/v4/cmd/helm@v$version"
fi
cp "$scratch/helm/bin/helm" "$output"
