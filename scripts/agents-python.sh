#!/usr/bin/env bash
# Runs examples/agent-python scripted, then recorded, then replayed; and LangChain's standard chat suite.
#
#   scripts/agents-python.sh BINARY
#
# The pytest plugin comes from plugins/python, or is installed from the wheel that WIREPROOF_WHEEL names.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
WIREPROOF=$(realpath "${1:?usage: scripts/agents-python.sh BINARY}")
example=$root/examples/agent-python
langchain=$root/tests/serve/langchain
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$root/scripts/install-pins.sh" "$example" "$langchain"
unset WIREPROOF_HOST PYTEST_PLUGINS
# Recording passes on whatever keys are set, so these keep real ones out.
export WIREPROOF OPENAI_API_KEY=example-openai-key ANTHROPIC_API_KEY=example-anthropic-key
export LANGSMITH_TRACING=false LANGCHAIN_TRACING_V2=false

if [[ -n ${WIREPROOF_WHEEL:-} ]]; then
  # Beside the pinned environments, which stay as their pins say. pytest finds the plugin by its entry point.
  "$root/scripts/tools/.venv/bin/uv" pip install --quiet --no-index --python "$example/.venv/bin/python" \
    --target "$work/wheel" "$WIREPROOF_WHEEL"
  export PYTHONPATH=$work/wheel
else
  export PYTHONPATH=$root/plugins/python PYTEST_PLUGINS=wireproof.plugin
fi

# tests TITLE FOLDER ARGUMENT...
tests() {
  echo "agents-python: $1"
  (cd "$2" && .venv/bin/python -m pytest --quiet -p no:cacheprovider "${@:3}")
}

tests "scripted" "$example"
tests "scripted, under xdist" "$example" --numprocesses 2

# The stand-in for the providers. It ends when its stdin does, so it can't outlive this script.
coproc upstream { exec "$WIREPROOF" serve openai anthropic --replies "$example/replies.yaml" --strict --validate --json --watch-stdin; }
upstream_pid=$!
read -r line <&"${upstream[0]}"
upstreams=$("$example/.venv/bin/python" -c '
import json, sys
server = json.loads(sys.argv[1])
if not server["ok"]:
    sys.exit("agents-python: the upstream did not start: " + server["error"]["message"])
print(*(f"--upstream {name}={url}" for name, url in server["hosts"].items()))' "$line")
tests "recorded, under xdist" "$example" --numprocesses 2 \
  -o "wireproof_args=openai anthropic --record '$work/tapes' $upstreams"
echo 0 >&"${upstream[1]}"
wait "$upstream_pid"

replay="wireproof_args=openai anthropic --replay '$work/tapes' --fail-unused"
tests "replayed" "$example" -o "$replay"
tests "replayed, under xdist" "$example" --numprocesses 2 -o "$replay"

for wire in OpenAIChat OpenAIResponses Anthropic; do
  tests "langchain-tests on $wire" "$langchain" -rs "test_standard.py::Test$wire"
done
