#!/usr/bin/env bash
# Installs the three gateways that scripts/gateways pins, starts each on loopback with the fake as its only upstream,
# and grades it. It fails if a listed loss isn't found or isn't confirmed, or if docs/graded-endpoints.md is stale.
#
#   scripts/gateways.sh [WIREPROOF]    without a binary, one is built
#
# WIREPROOF_BLESS=1 rewrites the page's tables. Needs Python 3.11, and Node.js 20 with npm.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
if (($# == 0)); then
  cargo build --quiet --manifest-path "$root/Cargo.toml" --bin wireproof
  set -- "${CARGO_TARGET_DIR:-$root/target}/debug/wireproof"
fi

"$root/scripts/install-pins.sh" "$root"/scripts/gateways/*/
exec python3 "$root/tests/real_endpoints/grade.py" "$1" gateways
