# Copy this to .github/workflows/wireproof.yml in the repository that holds your wireproof.toml. See docs/ci.md.
name: wireproof

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  # The package's folder in packages/.
  PACKAGE: acme
  # A repository variable: a wheel's URL, or git+URL@TAG to build from source.
  SOURCE: ${{ vars.WIREPROOF_SOURCE }}

jobs:
  offline:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx install "${SOURCE:?set the repository variable WIREPROOF_SOURCE}"
      - run: wireproof package check "$PACKAGE"
      - run: wireproof package conform "$PACKAGE" ai --junit offline.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: offline
          path: offline.xml

  # Never on a push or a pull request: it spends tokens, and it holds the key.
  live:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    needs: offline
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx install "${SOURCE:?set the repository variable WIREPROOF_SOURCE}"
      - run: wireproof package conform "$PACKAGE" ai --live --save --junit live.xml
        env:
          # The variable that `credential` names in wireproof.toml.
          ACME_API_KEY: ${{ secrets.ACME_API_KEY }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: live
          path: |
            live.xml
            packages/${{ env.PACKAGE }}/conformance/
