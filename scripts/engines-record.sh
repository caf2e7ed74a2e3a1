#!/usr/bin/env bash
# Records the standard five of `ollama` and `openai-compatible` anew, from real engines.
#
#   scripts/engines.sh scripts/engines-record.sh target/debug/wireproof
set -euo pipefail

usage="usage: scripts/engines.sh scripts/engines-record.sh BINARY"
wireproof=${1:?$usage}
: "${ENGINE_OLLAMA:?$usage}"
packages=$(cd "$(dirname "${BASH_SOURCE[0]}")/../packages" && pwd)
app=$(mktemp -d)
trap 'rm -rf "$app"' EXIT

# record PACKAGE HOST CALLS: records in an app's own copy, and brings the recordings back.
record() {
  rm -rf "$app/packages"
  mkdir "$app/packages"
  cp -R "$packages/$1" "$app/packages/"
  cat >"$app/wireproof.toml" <<TOML
format = 1

[connections.engine]
package = "$1"
host = "$2"
credential = { env = "ENGINE_LLAMA_KEY" }

[ai]
connection = "engine"
models = { default = "smol", embedding = "minilm" }
TOML
  "$wireproof" --app "$app" package record "$1" --only "$3"
  cp "$app/packages/$1"/recordings/*.json "$packages/$1/recordings/"
}

record ollama "$ENGINE_OLLAMA" typed_answer,cut_off,stream,stream_cut_off,embedding
record openai-compatible "$ENGINE_LLAMA_CHAT/v1" typed_answer,cut_off,stream,stream_cut_off
# llama-server ignores `dimensions`.
record openai-compatible "$ENGINE_OLLAMA/v1" embedding
