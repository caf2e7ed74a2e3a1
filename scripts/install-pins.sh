#!/usr/bin/env bash
# Installs what folders pin, each into its own .venv or node_modules. A folder that is up to date is left alone.
#
#   scripts/install-pins.sh            every folder in adapters/, and the linters in scripts/tools
#   scripts/install-pins.sh FOLDER...  those folders
#
# Needs Python 3.11 or later, and Node.js 20 or later with npm.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/scripts/tools

install_python() {
  local uv=$tools/.venv/bin/uv
  if [[ ! -x $uv ]]; then
    python3 -m venv --clear "$tools/.venv"
    "$tools/.venv/bin/python" -m pip install --quiet --constraint "$tools/requirements.txt" uv
  fi
  export UV_PYTHON_DOWNLOADS=never
  [[ -x .venv/bin/python ]] || "$uv" venv --quiet --clear --python python3 .venv
  # Compiled now, so that an adapter's first start is no slower than its later ones.
  "$uv" pip sync --quiet --compile-bytecode --python .venv/bin/python requirements.txt
}

install_node() {
  npm ci --ignore-scripts --no-audit --no-fund --loglevel error >/dev/null
}

# refresh PINS DESTINATION INSTALLER: the copy of PINS in DESTINATION marks a finished install.
refresh() {
  if [[ -f $1 ]] && ! cmp -s "$1" "$2/.installed"; then
    echo "installing ${PWD#"$root"/}/$1" >&2
    "$3"
    cp "$1" "$2/.installed"
  fi
}

(($#)) || set -- "$tools" "$root"/adapters/*/
for folder; do
  (
    cd "$folder"
    refresh requirements.txt .venv install_python
    refresh package-lock.json node_modules install_node
  )
done
