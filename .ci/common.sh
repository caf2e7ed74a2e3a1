# What .ci/run and .ci/full share.
# shellcheck shell=bash

step() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

# Installs those of these Debian packages that are missing.
debian() {
  local package missing=() as_root=()
  for package; do
    dpkg --status "$package" >/dev/null 2>&1 || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
}
