# shellcheck shell=bash disable=SC2154
# The install half of engines.sh, which sources it and sets $cache and $logs.

ollama_package='ollama=0.24.0=cpu*'
llama_package='llama.cpp=9222=cpu*'
chat_model=HuggingFaceTB/SmolLM2-135M-Instruct
embedding_model=sentence-transformers/all-MiniLM-L6-v2
# Raise the first number when the steps below change.
recipe="2 $ollama_package $llama_package $chat_model $embedding_model"

require() {
  local program
  for program in "$@"; do
    command -v "$program" >/dev/null || fail "$program is needed, and is not on PATH. Install it and run this again."
  done
}

is_installed() {
  [[ -f $cache/installed && $(<"$cache/installed") == "$recipe" ]]
}

install_once() {
  is_installed && return
  # The lock lasts while descriptor 9 is open. Python takes it, since macOS has no flock command.
  exec 9>"$cache/lock"
  python3 -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)'
  if ! is_installed; then
    command -v micromamba >/dev/null ||
      fail "the engines are installed with micromamba, which is not on PATH. Install it and run this again. 'cargo test' needs no engines."
    echo "engines: installing into $cache (once, about 2 GB)" >&2
    rm -rf "${cache:?}"/{installed,ollama,llama,home,store,models,build}
    mkdir -p "$cache"/{home,models,build}
    install_programs >&2
    download_models >&2
    convert_models >&2
    rm -rf "$cache/build"
    echo "$recipe" >"$cache/installed"
  fi
  exec 9>&-
}

install_programs() {
  # Each engine ships its own libggml, so they can't share an environment.
  local create=(micromamba create --quiet --yes --root-prefix "$cache/mamba" --override-channels --channel conda-forge)
  "${create[@]}" --prefix "$cache/ollama" "$ollama_package"
  "${create[@]}" --prefix "$cache/llama" "$llama_package"
}

download_models() {
  python3 -m venv "$cache/build/venv"
  "$cache/build/venv/bin/pip" install --quiet --disable-pip-version-check huggingface_hub
  HF_HOME=$cache/build/hub HF_HUB_DISABLE_PROGRESS_BARS=1 "$cache/build/venv/bin/python" \
    "$scripts/engines_download.py" "$chat_model" "$cache/build/smol" "$embedding_model" "$cache/build/minilm"
}

# add_model NAME SOURCE
add_model() {
  # Ollama's /v1 routes sample whatever the temperature here, hence the seed.
  # num_predict ends an answer whose own limit was ignored, which could outlast the deadline.
  printf '%s\n' "FROM $2" 'PARAMETER temperature 0' 'PARAMETER seed 1' 'PARAMETER num_predict 256' \
    'PARAMETER num_thread 1' >"$cache/build/Modelfile"
  (run_ollama create "$1" --file "$cache/build/Modelfile") >"$logs/create.log" 2>&1 ||
    fail "Ollama could not make the model $1: $(tail -n 3 "$logs/create.log")"
}

weights_of() {
  (run_ollama show "$1" --modelfile) | sed -n 's/^FROM //p'
}

# Ollama turns safetensors into GGUF, which llama-server reads too.
convert_models() {
  start_ollama
  add_model unquantised "$cache/build/smol"
  "$cache/llama/bin/llama-quantize" "$(weights_of unquantised)" "$cache/models/smol.gguf" Q8_0 1 >"$logs/quantize.log" 2>&1 ||
    fail "llama-quantize failed: $(tail -n 3 "$logs/quantize.log")"
  add_model smol "$cache/models/smol.gguf"
  add_model minilm "$cache/build/minilm"
  cp "$(weights_of minilm)" "$cache/models/minilm.gguf"
  (run_ollama rm unquantised) >/dev/null 2>&1
  stop_servers
}
