#!/usr/bin/env bash
# Builds the npm package into the current folder, and prints the tarball's path.
#
#   scripts/pack-npm.sh           wireproof-VERSION.tgz, which looks for the binary on PATH
#   scripts/pack-npm.sh BINARY    wireproof-VERSION-SYSTEM.tgz, which carries that binary, built for this system
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source=$root/plugins/node
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$root/Cargo.toml" | head -n 1)
name=wireproof-$version
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

if (($#)); then
  system=$(node --print 'process.platform + "-" + process.arch')
  carried=$stage/binaries/$system/wireproof
  [[ $system != win32-* ]] || carried+=.exe
  mkdir -p "${carried%/*}"
  install -m 755 "$1" "$carried"
  if [[ $("$carried" --version) != "wireproof $version" ]]; then
    echo "pack-npm: $1 is not wireproof $version for $system; build it from this checkout, on this system" >&2
    exit 1
  fi
  name+=-$system
fi

"$root/scripts/install-pins.sh" "$source"
"$source/node_modules/.bin/tsc" --project "$source" --outDir "$stage/dist" >&2
cp "$source/package.json" "$source/README.md" "$root"/LICENSE-* "$stage"
(
  cd "$stage"
  npm pkg set "version=$version"
  npm pkg delete devDependencies
  npm pack --loglevel error
) >/dev/null
mv "$stage/wireproof-$version.tgz" "$name.tgz"
echo "$PWD/$name.tgz"
