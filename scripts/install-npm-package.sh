#!/usr/bin/env bash
# Copies a Node project out of the checkout, and installs the npm package in the copy, carrying BINARY.
#
#   scripts/install-npm-package.sh BINARY FOLDER COPY
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
copy=${3:?usage: scripts/install-npm-package.sh BINARY FOLDER COPY}
binary=$(realpath "$1")

"$root/scripts/install-pins.sh" "$2"
cp -R "$2" "$copy"
cd "$copy"
tarball=$("$root/scripts/pack-npm.sh" "$binary")
npm install --no-save --offline --ignore-scripts --no-audit --no-fund --loglevel error "$tarball" >/dev/null
rm "$tarball"
