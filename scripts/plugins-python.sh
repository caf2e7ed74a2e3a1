#!/usr/bin/env bash
# Tests the pytest plugin in plugins/python against a binary. Further arguments go to pytest.
#
#   scripts/plugins-python.sh BINARY [ARGUMENT...]
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
WIREPROOF=$(realpath "${1:?usage: scripts/plugins-python.sh BINARY [ARGUMENT...]}")
export WIREPROOF PYTHONPATH=$root/plugins/python
shift

cd "$root/tests/plugins/python"
"$root/scripts/install-pins.sh" .
.venv/bin/python -m pytest --quiet --numprocesses 2 "$@"
