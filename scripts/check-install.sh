#!/usr/bin/env bash
# Installs wireproof outside the checkout in each way that docs/install.md gives, and runs the main job with it.
#
#   scripts/check-install.sh [crate] [git] [wheel]     all three by default
#
# crate  from the output of `cargo package`
# git    by `cargo install --git` on a local URL, which sees only what is committed
# wheel  a maturin wheel, in a clean venv, where its pytest plugin must work too
#
# Needs git and Python 3. The builds are debug builds that share the dependencies in the checkout's target folder.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
maturin=maturin==1.16.0
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

install_crate() {
  cargo package --quiet --workspace --locked --no-verify --allow-dirty --target-dir "$work/packed"
  mkdir "$work/source"
  local archive folder name
  for archive in "$work"/packed/package/*.crate; do tar -xzf "$archive" -C "$work/source"; done
  # The library crates are in no registry, so their unpacked archives stand in.
  local patches=()
  for folder in "$work"/source/wireproof-[a-z]*; do
    name=${folder##*/}
    patches+=(--config "patch.crates-io.${name%%-[0-9]*}.path='$folder'")
  done
  (
    cd "$work"/source/wireproof-[0-9]*
    cargo update --quiet --workspace "${patches[@]}"
    cargo install --quiet --debug --locked --path . --root "$1" "${patches[@]}"
  )
}

install_git() {
  cargo install --quiet --debug --locked --git "file://$root" --rev "$(git rev-parse HEAD)" --root "$1" wireproof
}

install_wheel() {
  python3 -m venv "$work/source"
  "$work/source/bin/pip" install --quiet --disable-pip-version-check "$maturin"
  "$work/source/bin/maturin" build --quiet --profile dev --out "$work/wheels"
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check --no-index "$work"/wheels/*.whl
}

# With the venv not activated, and no PATH: the plugin must be found by its entry point, and find its own binary.
pytest_job() {
  "$1/bin/pip" install --quiet --disable-pip-version-check --constraint tests/plugins/python/requirements.txt pytest
  local project
  project=$(mktemp -d "$work/pytest-XXXXXX")
  cp tests/plugins/python/app.py "$project"
  cat >"$project/test_wheel.py" <<'PYTHON'
from importlib.resources import files

from app import ask


def test_the_fixture(wireproof):
    wireproof.queue({"text": "Paris"})
    assert ask("What is the capital of France?") == "Paris"
    assert len(wireproof.calls()) == 1


def test_the_package_is_marked_as_typed():
    assert files("wireproof").joinpath("py.typed").is_file()
PYTHON
  (cd "$project" && env -i "$1/bin/pytest" --quiet --wireproof-args="openai --strict")
}

# In an empty folder, with nothing in the environment.
main_job() {
  local run=(env -i "$1/bin/wireproof")
  cd "$(mktemp -d "$work/run-XXXXXX")"
  "${run[@]}" package conform openai ai --quiet | tail -n 1 | grep 'ai conforms'
  # The embedded templates and the site's assets are part of an install too.
  "${run[@]}" package new acme --from openai --quiet
  "${run[@]}" registry build . --out site --require minimum --quiet >/dev/null
  test -s site/site.css
  cd "$root"
}

(($#)) || set -- crate git wheel
for way; do
  # Cargo would take our crates' artifacts from another copy of the source for this one's.
  cargo clean --quiet --workspace
  case $way in
    crate) install_crate "$work/$way" ;;
    git) install_git "$work/$way" ;;
    wheel) install_wheel "$work/$way" ;;
    *)
      echo "check-install: '$way' is not one of crate, git and wheel" >&2
      exit 2
      ;;
  esac
  rm -rf "$work/source"
  printf '%s: ' "$way"
  main_job "$work/$way"
  if [[ $way == wheel ]]; then pytest_job "$work/$way"; fi
done
