#!/usr/bin/env bash
# Records standard calls anew, from real engines: those of `ai` and `tools` for `ollama` and `openai-compatible`, and
# those of the tests' mapping of llama-server's own routes.
#
#   scripts/engines.sh scripts/engines-record.sh target/debug/wireproof
set -euo pipefail

usage="usage: scripts/engines.sh scripts/engines-record.sh BINARY"
wireproof=${1:?$usage}
: "${ENGINE_OLLAMA:?$usage}"
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
app=$(mktemp -d)
trap 'rm -rf "$app"' EXIT

# record FOLDER HOST MODEL CALLS: records in an app's own copy, and brings the recordings back.
record() {
  local call package=${1##*/}
  rm -rf "$app/packages"
  mkdir "$app/packages"
  cp -R "$root/$1" "$app/packages/"
  cat >"$app/wireproof.toml" <<TOML
format = 1

[connections.engine]
package = "$package"
host = "$2"
credential = { env = "ENGINE_LLAMA_KEY" }

[ai]
connection = "engine"
models = { default = "$3", embedding = "minilm" }
TOML
  "$wireproof" --app "$app" package record "$package" --only "$4"
  for call in ${4//,/ }; do
    cp "$app/packages/$package/recordings/$call.json" "$root/$1/recordings/$call.json"
  done
}

record packages/ollama "$ENGINE_OLLAMA" smol typed_answer,cut_off,stream,stream_cut_off,embedding
record packages/openai-compatible "$ENGINE_LLAMA_CHAT/v1" smol typed_answer,cut_off,stream,stream_cut_off
# llama-server ignores `dimensions`.
record packages/openai-compatible "$ENGINE_OLLAMA/v1" smol embedding

record packages/ollama "$ENGINE_OLLAMA" caller tools/call,tools/stream_call,tools/second_turn
record packages/openai-compatible "$ENGINE_LLAMA_TOOLS/v1" caller tools/call,tools/stream_call,tools/second_turn

record tests/engines/llama-server "$ENGINE_LLAMA_CHAT" smol typed_answer,cut_off,stream,stream_cut_off
record tests/engines/llama-server "$ENGINE_LLAMA_EMBED" smol embedding
