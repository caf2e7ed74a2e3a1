#!/usr/bin/env bash
# Checks all source that isn't Rust: ruff and mypy on Python, tsc on TypeScript and JavaScript, with the tools pinned in
# scripts/tools. With --fix, ruff first mends and formats what it can.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
tools=$root/scripts/tools

status=0
check() {
  "$@" || status=1
}

# What a release wrote is frozen.
sources() {
  git ls-files --cached --others --exclude-standard -- "$@" | sed '\#^tests/release/.*/#d'
}

folders() {
  sources "$@" | sed 's|/[^/]*$||' | sort -u
}

# Types come from the libraries themselves.
scripts/install-pins.sh

if [[ ${1:-} == --fix ]]; then
  "$tools/.venv/bin/ruff" check --quiet --fix-only
  "$tools/.venv/bin/ruff" format --quiet
fi
check "$tools/.venv/bin/ruff" check --quiet
check "$tools/.venv/bin/ruff" format --quiet --check

# types FOLDER FILE...: checks files against the libraries that a folder pins.
types() {
  local libraries=$root/$1
  shift
  scripts/install-pins.sh "$libraries"
  check "$tools/.venv/bin/mypy" --strict --no-error-summary --python-executable "$libraries/.venv/bin/python" \
    --cache-dir "$libraries/.mypy_cache" "$@"
}

# Folders are checked one at a time, since each is a program of its own and module names repeat.
while read -r folder; do
  case $folder in
  # pytest's tests have no annotations, so ruff alone checks them.
  tests/plugins/python | tests/serve/langchain) ;;
  examples/agent-python) types "$folder" --exclude '/test_' "$folder" ;;
  plugins/python/*) types tests/plugins/python "$folder" ;;
  *)
    name=${folder##*/}
    [[ -d adapters/$name/.venv ]] || name=openai-python
    types "adapters/$name" "$folder"/*.py
    ;;
  esac
done < <(folders '*.py')

# A folder with a tsconfig.json is checked as that says, with all that is below it.
mapfile -t projects < <(folders '*/tsconfig.json')
scripts/install-pins.sh "${projects[@]}"
for project in "${projects[@]}"; do
  [[ $project != examples/agent-node ]] || project=$tools/agent-node.tsconfig.json
  check "$tools/node_modules/.bin/tsc" --noEmit --project "$project"
done

while read -r folder; do
  scripts/install-pins.sh "$folder"
  files=()
  while read -r file; do files+=("$file"); done < <(sources ":(glob)$folder/*.ts" ":(glob)$folder/*js")
  check "$tools/node_modules/.bin/tsc" --noEmit --strict --noUnusedLocals --allowJs --checkJs --skipLibCheck \
    --allowImportingTsExtensions --module nodenext --target es2023 --types node \
    --typeRoots "$tools/node_modules/@types" "${files[@]}"
done < <(folders '*.ts' '*.mjs' '*.js' "${projects[@]/#/:!}")

if git grep --line-number --extended-regexp '"resolved":|-index-url|--find-links' -- '*package-lock.json' '*requirements.txt'; then
  echo "lint: a lockfile must not name a registry" >&2
  status=1
fi
exit "$status"
