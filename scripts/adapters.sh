#!/usr/bin/env bash
# Installs the libraries in adapters/, grades each capability at `strict`, and fails on any unexpected result.
#
#   scripts/adapters.sh                            all tests in tests/adapters that need no engine
#   scripts/adapters.sh test_directions            some of them, named as for `python -m unittest`
#   scripts/engines.sh scripts/adapters.sh live    adapters on real engines
#
# WIREPROOF names the binary to use; without it, one is built. WIREPROOF_BLESS=1 rewrites docs/libraries.md.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
if [[ -z ${WIREPROOF:-} ]]; then
  WIREPROOF=$(cargo build --manifest-path "$root/Cargo.toml" --bin wireproof --message-format json-render-diagnostics |
    python3 -c 'import json, sys; print([m["executable"] for m in map(json.loads, sys.stdin) if m.get("executable")][-1])')
fi
[[ $WIREPROOF != */* || $WIREPROOF == /* ]] || WIREPROOF=$PWD/$WIREPROOF
export WIREPROOF

"$root/scripts/install-pins.sh" "$root"/adapters/*/
cd "$root/tests/adapters"
exec python3 -m unittest "$@"
