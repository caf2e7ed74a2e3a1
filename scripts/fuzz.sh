#!/usr/bin/env bash
# Runs fuzz targets, each for $FUZZ_SECONDS (300) within 1 GiB. An input that fails is kept in fuzz/artifacts.
#
#   scripts/fuzz.sh            every target
#   scripts/fuzz.sh scrubber   some of them
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cargo fuzz --version >/dev/null 2>&1 || cargo install --locked cargo-fuzz
python3 fuzz/seed.py fuzz/corpus
# The same versions as the product.
cp Cargo.lock fuzz/Cargo.lock

targets=("$@")
((${#targets[@]})) || mapfile -t targets < <(cargo fuzz list)
for target in "${targets[@]}"; do
  # Sanitizers need a nightly compiler, and the code has no `unsafe` for them to check.
  cargo fuzz run --sanitizer none --codegen-units 16 "$target" -- -max_total_time="${FUZZ_SECONDS:-300}" \
    -rss_limit_mb=1024 -timeout=10 -max_len=16384 -print_final_stats=1 -verbosity=0
done
