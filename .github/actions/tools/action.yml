name: Tools
description: Installs what the scripts in .ci expect, in a container of Debian with Rust.

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        git config --global --add safe.directory "$GITHUB_WORKSPACE"
        apt-get update -qq
        apt-get install -y -qq python3-venv
        rustup component add clippy rustfmt
    - uses: actions/setup-node@v5
      with:
        node-version: 20
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
