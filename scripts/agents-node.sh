#!/usr/bin/env bash
# Runs the tests of examples/agent-node with the npm package installed from its tarball: scripted, recorded, and then
# replayed with the upstream stopped.
#
#   scripts/agents-node.sh BINARY
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
binary=$(realpath "${1:?usage: scripts/agents-node.sh BINARY}")
packages=(openai anthropic gemini)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset WIREPROOF WIREPROOF_HOST OPENAI_API_KEY ANTHROPIC_API_KEY GEMINI_API_KEY GOOGLE_API_KEY

"$root/scripts/install-npm-package.sh" "$binary" "$root/examples/agent-node" "$work/app"
cd "$work/app"
PATH=$PWD/node_modules/.bin:$PATH

echo "agents-node: scripted, with the arguments in vitest.config.ts"
vitest run

echo "agents-node: recorded"
# The upstream stands in for the providers. It stops when it reads an exit code, or when this script ends.
coproc upstream { "$binary" serve "${packages[@]}" --replies replies.yaml --strict --validate --json --watch-stdin; }
upstream_pid=$!
read -r started <&"${upstream[0]}"
upstreams=()
for package in "${packages[@]}"; do
  url=$(node --print 'JSON.parse(process.argv[1]).hosts[process.argv[2]]' "$started" "$package")
  upstreams+=(--upstream "$package=$url")
done
wireproof serve "${packages[@]}" --record "$work/tapes" "${upstreams[@]}" -- vitest run
echo 0 >&"${upstream[1]}"
wait "$upstream_pid"

echo "agents-node: replayed"
wireproof serve "${packages[@]}" --replay "$work/tapes" --fail-unused -- vitest run
