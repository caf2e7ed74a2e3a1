#!/usr/bin/env bash
# Runs a command beside real inference engines on loopback, installing them first if need be.
#
#   scripts/engines.sh             run the live tests
#   scripts/engines.sh COMMAND...  run that command instead
#
# The command finds the engines in these variables. Ports are chosen per run, so runs may overlap.
#
#   ENGINE_OLLAMA       Ollama: the models `smol` (chat), `caller` (tool calls) and `minilm` (embeddings); takes any key
#   ENGINE_LLAMA_CHAT   llama-server with `smol`
#   ENGINE_LLAMA_TOOLS  llama-server with `caller`
#   ENGINE_LLAMA_EMBED  llama-server with `minilm`
#   ENGINE_LLAMA_KEY    the key that every llama-server requires
#
# The install takes about 2.5 GB in wireproof/engines under $XDG_CACHE_HOME (default: ~/.cache).
set -euo pipefail

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=scripts/engines-install.sh
source "$scripts/engines-install.sh"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/wireproof/engines
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)
store=$cache/store
logs=$(mktemp -d)
servers=()

fail() {
  echo "engines: $*" >&2
  exit 2
}

stop_servers() {
  if ((${#servers[@]})); then
    kill "${servers[@]}" 2>/dev/null || true
    wait "${servers[@]}" 2>/dev/null || true
  fi
  servers=()
}

free_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# await NAME URL: waits until the server started last answers at URL.
await() {
  local pid=${servers[${#servers[@]} - 1]} deadline=$((SECONDS + 180))
  until curl --silent --fail --noproxy '*' --max-time 5 --output /dev/null "$2"; do
    if ! kill -0 "$pid" 2>/dev/null || ((SECONDS > deadline)); then
      tail -n 20 "$logs/$1.log" >&2
      fail "$1 did not start. The end of its log is above."
    fi
    sleep 0.2
  done
}

run_ollama() {
  # Without NOPRUNE, a starting server deletes blobs that another run may be using.
  HOME=$cache/home OLLAMA_HOST=$ENGINE_OLLAMA OLLAMA_MODELS=$store OLLAMA_NO_CLOUD=1 OLLAMA_NOPRUNE=1 \
    exec "$cache/ollama/bin/ollama" "$@"
}

start_ollama() {
  ENGINE_OLLAMA=http://127.0.0.1:$(free_port)
  run_ollama serve >"$logs/ollama.log" 2>&1 &
  servers+=($!)
  await ollama "$ENGINE_OLLAMA"
}

# start_llama VARIABLE MODEL FLAG...: starts a llama-server, and puts its origin in VARIABLE.
start_llama() {
  local variable=$1 model=$2 port
  shift 2
  port=$(free_port)
  printf -v "$variable" 'http://127.0.0.1:%s' "$port"
  LLAMA_API_KEY=$ENGINE_LLAMA_KEY "$cache/llama/bin/llama-server" --offline --host 127.0.0.1 --port "$port" \
    --model "$cache/models/$model.gguf" --alias "$model" --threads 1 --parallel 1 "$@" >"$logs/llama-$model.log" 2>&1 &
  servers+=($!)
  await "llama-$model" "${!variable}/health"
}

trap 'stop_servers; rm -rf "$logs"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

require python3 curl
install_once

ENGINE_LLAMA_KEY=engine-key-for-local-tests
start_ollama
start_llama ENGINE_LLAMA_CHAT smol --ctx-size 2048 --temp 0
start_llama ENGINE_LLAMA_TOOLS caller --ctx-size 2048 --temp 0 --n-predict 256 \
  --jinja --chat-template-file "$scripts/engines-tools.jinja"
start_llama ENGINE_LLAMA_EMBED minilm --embeddings
export ENGINE_OLLAMA ENGINE_LLAMA_CHAT ENGINE_LLAMA_TOOLS ENGINE_LLAMA_EMBED ENGINE_LLAMA_KEY

if (($# == 0)); then
  set -- cargo test --manifest-path "$scripts/../Cargo.toml" --test live -- --ignored --test-threads 1
fi
"$@"
