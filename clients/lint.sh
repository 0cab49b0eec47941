#!/usr/bin/env bash
# Checks the client and the Cloud Functions examples with the console's tools and rules. With --format, formats them.
set -euo pipefail
cd "$(dirname "$0")/.."
packages=(clients/typescript examples/functions)
prettier=(console/node_modules/.bin/prettier --config console/package.json --log-level warn)

[[ ${1:-} == --format ]] && exec "${prettier[@]}" --write "${packages[@]}"

"${prettier[@]}" --check "${packages[@]}"
for package in "${packages[@]}"; do
  [[ $package/node_modules/.package-lock.json -nt $package/package-lock.json ]] ||
    npm --prefix "$package" ci --ignore-scripts --include=dev --loglevel=error >&2
  npm --prefix "$package" run --silent build
done
console/node_modules/.bin/eslint --config console/eslint.config.js --max-warnings 0 "${packages[@]}"
