#!/usr/bin/env bash
# Records the standard calls of `ai` and `tools` for `ollama` and `openai-compatible` anew, from real engines.
#
#   scripts/engines.sh scripts/engines-record.sh target/debug/wireproof
set -euo pipefail

usage="usage: scripts/engines.sh scripts/engines-record.sh BINARY"
wireproof=${1:?$usage}
: "${ENGINE_OLLAMA:?$usage}"
packages=$(cd "$(dirname "${BASH_SOURCE[0]}")/../packages" && pwd)
app=$(mktemp -d)
trap 'rm -rf "$app"' EXIT

# record PACKAGE HOST MODEL CALLS: records in an app's own copy, and brings the recordings back.
record() {
  local call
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
models = { default = "$3", embedding = "minilm" }
TOML
  "$wireproof" --app "$app" package record "$1" --only "$4"
  for call in ${4//,/ }; do
    cp "$app/packages/$1/recordings/$call.json" "$packages/$1/recordings/$call.json"
  done
}

record ollama "$ENGINE_OLLAMA" smol typed_answer,cut_off,stream,stream_cut_off,embedding
record openai-compatible "$ENGINE_LLAMA_CHAT/v1" smol typed_answer,cut_off,stream,stream_cut_off
# llama-server ignores `dimensions`.
record openai-compatible "$ENGINE_OLLAMA/v1" smol embedding

record ollama "$ENGINE_OLLAMA" caller tools/call,tools/stream_call,tools/second_turn
record openai-compatible "$ENGINE_LLAMA_TOOLS/v1" caller tools/call,tools/stream_call,tools/second_turn
