#!/usr/bin/env bash
# Run by ./run bench, from the project's root. The reference programs, where present, have a Python of their own.
set -euo pipefail
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
if [[ -d ../shared/reference ]]; then
  CERCA_REFERENCE_PYTHON=$(use_environment ../shared/reference/environment.yml && command -v python)
  export CERCA_REFERENCE_PYTHON
fi
PYTHONDONTWRITEBYTECODE=1 exec python bench/bench.py "$@"
