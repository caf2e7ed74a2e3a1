# Builds a wheel, an archive and an npm package for each system, and runs the main job from each wheel and package.
# A tag drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: "20"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --profile dist --out wheels

      - name: Install the wheel, and run the main job outside the checkout
        run: |
          python -m pip install --no-index wheels/*.whl
          cd "$RUNNER_TEMP"
          wireproof package conform openai ai
          wireproof doctor
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$(wireproof --version)" = "wireproof ${GITHUB_REF_NAME#v}"

      - name: Pack the binary from the wheel
        env:
          NAME: wireproof-${{ matrix.target }}
          FORMAT: ${{ runner.os == 'Windows' && 'zip' || 'gztar' }}
        run: |
          mkdir dist "$NAME"
          cp wheels/*.whl dist
          python -m zipfile --extract wheels/*.whl unpacked
          install -m 755 unpacked/*.data/scripts/wireproof* "$NAME"
          cp README.md LICENSE-* "$NAME"
          python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' "dist/$NAME" "$FORMAT" . "$NAME"
      - name: Pack the npm package with that binary, and run the main job from it outside the checkout
        run: |
          cd dist
          tarball=$(../scripts/pack-npm.sh ../unpacked/*.data/scripts/wireproof*)
          mkdir "$RUNNER_TEMP/npm"
          cd "$RUNNER_TEMP/npm"
          python -m pip uninstall --yes wireproof
          npm install --offline --no-audit --no-fund "$tarball"
          node_modules/.bin/wireproof package conform openai ai
      - name: Pack the npm package without a binary, for every other system
        if: matrix.target == 'x86_64-unknown-linux-gnu'
        working-directory: dist
        run: ../scripts/pack-npm.sh
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum wireproof-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes wireproof-* SHA256SUMS
