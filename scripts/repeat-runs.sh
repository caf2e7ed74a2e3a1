#!/usr/bin/env bash
# Shows that no verdict depends on timing: with every core busy, 200 strict runs in a row print the same report.
#
#   scripts/repeat-runs.sh BINARY [PACKAGE]
set -euo pipefail

binary=${1:?usage: scripts/repeat-runs.sh BINARY [PACKAGE]}
package=${2:-openai}
runs=200

busy=()
trap 'kill "${busy[@]}" 2>/dev/null || true' EXIT
for _ in $(seq "$(getconf _NPROCESSORS_ONLN)"); do
  while ((SECONDS < 1800)); do :; done &
  busy+=($!)
done

report() {
  for capability in ai tools media; do
    "$binary" package conform "$package" "$capability" --level strict --json
  done
}

first=$(report)
for run in $(seq 2 "$runs"); do
  if ! diff <(echo "$first") <(report); then
    echo "repeat-runs: run $run of $package differs from the first" >&2
    exit 1
  fi
done
echo "$runs strict runs of $package printed the same report"
