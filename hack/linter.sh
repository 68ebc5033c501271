#!/usr/bin/env bash
# Usage: hack/linter.sh DIR/NAME-VERSION
#
# Links that path to a linter: conda-forge's build of VERSION where micromamba is at hand, else the one in PATH.
set -euo pipefail
output=$PWD/$1 file=${1##*/}
name=${file%-*} version=${file##*-}

mkdir -p "$(dirname "$output")"
rm -rf "$output" "$output.conda"
if command -v micromamba >/dev/null &&
  micromamba create --quiet --yes --prefix "$output.conda" --override-channels --channel conda-forge "$name==$version" >/dev/null; then
  program=$output.conda/bin/$name
elif program=$(command -v "$name"); then
  echo "Using $program. Its findings may differ from those of $name $version." >&2
else
  echo "make lint needs $name $version: install it, or micromamba, which fetches it." >&2
  exit 1
fi
ln -s "$program" "$output"
