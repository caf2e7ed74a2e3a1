# shellcheck shell=bash disable=SC2154
# The install half of engines.sh, which sources it and sets $scripts, $cache and $logs.

ollama_package='ollama=0.24.0=cpu*'
llama_package='llama.cpp=9222=cpu*'
chat_model=HuggingFaceTB/SmolLM2-135M-Instruct
tools_model=HuggingFaceTB/SmolLM2-360M-Instruct
embedding_model=sentence-transformers/all-MiniLM-L6-v2
# Raise the first number when the steps below change.
recipe="4 $ollama_package $llama_package $chat_model $tools_model $embedding_model $(cksum <"$scripts/engines-tools.tmpl")"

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
    echo "engines: installing into $cache (once, about 2.5 GB)" >&2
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
    "$scripts/engines_download.py" "$chat_model" "$cache/build/smol" "$tools_model" "$cache/build/caller" \
    "$embedding_model" "$cache/build/minilm"
}

# add_model NAME SOURCE [LINE]...: the lines are added to its Modelfile.
add_model() {
  # Ollama's /v1 routes sample whatever the temperature here, hence the seed.
  # num_predict ends an answer whose own limit was ignored, which could outlast the deadline.
  printf '%s\n' "FROM $2" 'PARAMETER temperature 0' 'PARAMETER seed 1' 'PARAMETER num_predict 256' \
    'PARAMETER num_thread 1' "${@:3}" >"$cache/build/Modelfile"
  (run_ollama create "$1" --file "$cache/build/Modelfile") >"$logs/create.log" 2>&1 ||
    fail "Ollama could not make the model $1: $(tail -n 3 "$logs/create.log")"
}

weights_of() {
  (run_ollama show "$1" --modelfile) | sed -n 's/^FROM //p'
}

# quantise NAME: makes models/NAME.gguf from its download.
quantise() {
  add_model unquantised "$cache/build/$1"
  "$cache/llama/bin/llama-quantize" "$(weights_of unquantised)" "$cache/models/$1.gguf" Q8_0 1 >"$logs/quantize.log" 2>&1 ||
    fail "llama-quantize failed: $(tail -n 3 "$logs/quantize.log")"
}

# Ollama turns safetensors into GGUF, which llama-server reads too.
convert_models() {
  # It keeps a copy of each download, so this part has a store that is thrown away.
  store=$cache/build/store start_ollama
  quantise smol
  quantise caller
  stop_servers
  start_ollama
  add_model smol "$cache/models/smol.gguf"
  add_model caller "$cache/models/caller.gguf" 'PARAMETER num_ctx 2048' 'PARAMETER stop <|im_end|>' \
    "TEMPLATE \"\"\"$(<"$scripts/engines-tools.tmpl")"$'\n"""'
  add_model minilm "$cache/build/minilm"
  cp "$(weights_of minilm)" "$cache/models/minilm.gguf"
  stop_servers
}
