#!/usr/bin/env bash
# Plays 10,000 rounds of every generated check, on each bundled package and each of three seeds.
#
#   scripts/many-rounds.sh BINARY [ROUNDS]
#
# Needs jq.
set -euo pipefail

export binary=${1:?usage: scripts/many-rounds.sh BINARY [ROUNDS]} rounds=${2:-10000}
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

play() {
  local said
  if said=$("$binary" package conform "$1" "$3" --level strict --rounds "$rounds" --seed "$2" --quiet 2>&1); then
    echo "seed $2: $said"
  else
    echo "$said" >&2
    return 1
  fi
}
export -f play

for seed in 1 2 3; do
  for package in "$root"/packages/*/; do
    for capability in $("$binary" package show "$(basename "$package")" --json | jq -r '.fills[]'); do
      echo "$(basename "$package") $seed $capability"
    done
  done
done | xargs -L 1 -P "$(getconf _NPROCESSORS_ONLN)" bash -c 'play "$@"' play
echo "Every bundled package passed $rounds rounds of each generated check on three seeds"
