#!/usr/bin/env bash
# Freezes what a release offers and writes, for tests/release to hold every later commit to.
#
#   scripts/freeze/freeze.sh CHECKOUT    a copy of the source at the release; it is built there
#
# The files go to tests/release/VERSION. All traffic is with that release's own `serve`, on loopback. Needs curl.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cd "${1:?usage: scripts/freeze/freeze.sh CHECKOUT}"
unset CARGO_TARGET_DIR
cargo build --quiet --locked --release
# rustdoc's JSON isn't stable yet. rust_api.py reads that of Rust 1.95.
RUSTC_BOOTSTRAP=1 RUSTDOCFLAGS='-Z unstable-options --output-format json --document-hidden-items' \
  cargo doc --quiet --locked --workspace --lib --no-deps
built=$PWD/target
export PATH=$built/release:$PATH FROZEN_KEY=frozen-dummy-key

frozen=$here/../../tests/release/$(wireproof --version | cut -d ' ' -f 2)
mkdir "$frozen"
cd "$frozen"
python3 -B "$here/rust_api.py" "$built"/doc/*.json >api.rs
wireproof help --format json >help.json
wireproof package conform --explain '*' --json >checks.json

mkdir app
cd app
wireproof init --package openai --host http://127.0.0.1:1 --key-env FROZEN_KEY
sed -i 's|^host = .*|host = { env = "WIREPROOF_HOST" }|' wireproof.toml
wireproof serve openai --case usage -- wireproof ai generate "Name a city."
wireproof serve openai --case usage -- wireproof ai stream "Name a city."

# shellcheck disable=SC2016 # The inner shell has the host.
wireproof serve openai -- bash -ec '
  wireproof serve openai --record ../tapes --upstream "$WIREPROOF_HOST" -- bash -ec "
    wireproof ai generate Whole --json
    wireproof ai stream Streamed --json
    wireproof ai embed Vector --dimensions 4 --json"' >../tapes.jsonl

wireproof package new python-adapter --adapter python --dialect anthropic
wireproof package new node-adapter --adapter node --dialect ollama
wireproof package new acme --from openai
sed -i 's|^package = .*|package = "acme"|' wireproof.toml

# with_standard_replies COMMAND...: runs it against a server that answers the standard calls, in their order.
with_standard_replies() {
  local essay='{"text": "Long before", "outcome": "over_budget", "usage": {"input": 90, "output": 16}}'
  local replies="[{\"case\": \"typed_answer\"}, $essay, {\"text\": \"It is Paris.\"}, $essay]"
  # shellcheck disable=SC2016
  wireproof serve openai -- bash -ec \
    'curl --silent --fail --noproxy "*" --data "$0" "$WIREPROOF_HOST/_wireproof/queue" && "$@"' "$replies" "$@"
}
with_standard_replies wireproof package record acme
with_standard_replies wireproof package conform acme ai --live --save
wireproof package conform acme ai --save

mkdir ../printed
wireproof package list --json >../printed/list.json
wireproof package show acme --json >../printed/show.json
wireproof package check acme --json >../printed/check.json
wireproof ai usage --json >../printed/usage.json
wireproof registry build packages --out ../site --quiet
mv ../site/index.json ../printed/index.json
rm -r ../site

echo "Add it with \`git add --force\`, since the ledger's folder ignores itself, and list it in tests/release/main.rs."
