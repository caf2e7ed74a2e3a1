#!/usr/bin/env bash
# The providers' official SDKs read what `serve` scripts: errors, models, token counts, JSON mode and tool calls.
# Each folder of tests/serve/sdks runs with the libraries of the adapter of its name.
#
#   scripts/serve-clients.sh BINARY
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
binary=${1:?usage: scripts/serve-clients.sh BINARY}
sdks=$root/tests/serve/sdks
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
failed=()
inherited=

# check NAME PACKAGE COMMAND...: with an empty home and environment, an SDK has only what `serve` gives it.
check() {
  local name=$1 package=$2
  shift 2
  echo "serve-clients: $name"
  env -i PATH="$PATH" HOME="$home" AWS_EC2_METADATA_DISABLED=true ${inherited:+"$inherited"} \
    "$binary" serve "$package" --replies "$sdks/replies.yaml" --validate --guard -- "$@" || failed+=("$name")
}

for pair in openai-python:openai anthropic-python:anthropic google-genai:gemini cohere-python:cohere \
  ollama-python:ollama boto3:bedrock; do
  adapter=${pair%:*}
  "$root/scripts/install-pins.sh" "$root/adapters/$adapter"
  check "$adapter" "${pair#*:}" "$root/adapters/$adapter/.venv/bin/python" "$sdks/$adapter/check.py"
done
"$root/scripts/install-pins.sh" "$sdks"
check aws-sdk-node bedrock node --test-reporter spec "$sdks/bedrock.mjs"

# A developer may have a Bedrock key set, and with one boto3 refuses plain HTTP.
inherited=AWS_BEARER_TOKEN_BEDROCK=unused
check "boto3 with $inherited" bedrock "$root/adapters/boto3/.venv/bin/python" "$sdks/boto3/check.py"

if ((${#failed[@]})); then
  echo "serve-clients: these failed, as shown above: ${failed[*]}" >&2
  exit 1
fi
echo "serve-clients: all passed"
