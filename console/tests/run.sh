#!/usr/bin/env bash
# Runs the browser tests; arguments go to Playwright. Status 77 tells ctest that they were skipped.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=console/tests/browser.sh
source tests/browser.sh

if ! CERCA_BROWSER=$(find_browser); then
  echo "The console's tests cannot run: $no_browser" >&2
  [[ ${CI:-} == true ]] && exit 1
  exit 77
fi
export CERCA_BROWSER
exec node_modules/.bin/playwright test "$@"
