# shellcheck shell=bash
# Finds or installs the browser for the console's tests. Sourced by ./run and run.sh.

# shellcheck disable=SC2034 # Those who source this file print it.
no_browser="there is no Chromium; install it, or name one in CERCA_BROWSER"

# Prints the browser's path.
find_browser() {
  local name
  if [[ -n ${CERCA_BROWSER:-} ]]; then
    command -v "$CERCA_BROWSER"
    return
  fi
  for name in chromium chromium-browser google-chrome google-chrome-stable; do
    command -v "$name" && return
  done
  return 1
}

# Installs Debian's Chromium only as root, as in a container, or in CI: never behind a password prompt.
get_browser() {
  find_browser >/dev/null && return
  if [[ -n ${CERCA_BROWSER:-} ]] || ! command -v apt-get >/dev/null; then return 1; fi
  local apt=(apt-get -qq)
  if ((EUID != 0)); then
    [[ ${CI:-} == true ]] || return 1
    apt=(sudo --non-interactive "${apt[@]}")
  fi
  echo "Installing Chromium for the console's tests" >&2
  "${apt[@]}" update >&2 &&
    DEBIAN_FRONTEND=noninteractive "${apt[@]}" install --yes --no-install-recommends chromium >/dev/null &&
    find_browser >/dev/null
}
