#!/usr/bin/env bash
# Tests the npm package as a user gets it: installed from the tarball, outside the checkout.
#
#   scripts/plugins-node.sh BINARY
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
binary=${1:?usage: scripts/plugins-node.sh BINARY}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$root/scripts/install-npm-package.sh" "$binary" "$root/tests/plugins/node" "$work/project"
cd "$work/project"
node_modules/.bin/tsc
node --test --test-reporter spec ./*.test.mjs
