# The slow checks, each on a machine of its own: weekly, for a tag, and when asked.
name: Full

on:
  push:
    tags: ["v*"]
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  full:
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        part: [mutants, rounds, repeats, keychain, libraries, engines, gateways, agents, benchmarks, installs, fuzz]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: .ci/full ${{ matrix.part }}
