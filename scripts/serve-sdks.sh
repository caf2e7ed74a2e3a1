#!/usr/bin/env bash
# The official Python and Node SDKs each hold a two-turn streamed conversation with a real engine through the recording
# proxy. With the engine stopped, they must then get the same bytes from the recordings.
#
#   scripts/serve-sdks.sh BINARY
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
binary=${1:?usage: scripts/serve-sdks.sh BINARY}

# converse OUTPUT FLAG...: runs both SDKs against `wireproof serve`, which gives them its host.
converse() {
  local output=$1
  shift
  {
    "$binary" serve openai "$@" -- "$root/adapters/openai-python/.venv/bin/python" "$root/tests/serve/sdks/conversation.py"
    "$binary" serve openai "$@" -- node "$root/tests/serve/sdks/conversation.mjs"
  } >"$output"
}

# engines.sh runs this script again, with a folder, for the half that needs the engine.
if (($# == 2)); then
  OPENAI_API_KEY=$ENGINE_LLAMA_KEY converse "$2/live" --record "$2/tapes" --upstream "$ENGINE_LLAMA_CHAT/v1"
  if grep --recursive --fixed-strings --files-with-matches "$ENGINE_LLAMA_KEY" "$2"; then
    echo "serve-sdks: the engine's key reached the files above" >&2
    exit 1
  fi
  exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$root/scripts/install-pins.sh" "$root/adapters/openai-python" "$root/adapters/openai-node"
"$root/scripts/engines.sh" "$root/scripts/serve-sdks.sh" "$binary" "$work"

converse "$work/replayed" --replay "$work/tapes"
diff "$work/live" "$work/replayed"
(($(wc -l <"$work/replayed") == 4))
cat "$work/replayed"
echo "serve-sdks: 4 turns replayed byte for byte"
