# shellcheck shell=bash
# Installs environment.yml in the user's cache folder, and puts it on the PATH. Sourced by ./run.

micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0
cache_dir=${CERCA_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/cerca}

fail() {
  echo "run: $*" >&2
  exit 1
}

download_micromamba() {
  local target=$1 address=${CERCA_MICROMAMBA_URL:-$micromamba_release/micromamba-linux-64} published actual
  command -v curl >/dev/null || fail "install curl, or put micromamba, mamba or conda on the PATH"
  echo "Downloading micromamba from $address" >&2
  mkdir -p "$(dirname "$target")"
  published=$(curl -fsSL "$address.sha256") || fail "could not download $address.sha256"
  curl -fsSL -o "$target.part" "$address" || fail "could not download $address"
  actual=$(sha256sum <"$target.part")
  if [[ ${actual:0:64} != "${published:0:64}" ]]; then
    rm "$target.part"
    fail "the download of $address does not match its published checksum"
  fi
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

# Prints the program that will install packages.
find_installer() {
  local name own=$cache_dir/bin/micromamba
  for name in micromamba mamba conda; do
    command -v "$name" && return
  done
  [[ -x $own ]] || download_micromamba "$own"
  echo "$own"
}

check_platform() {
  local needs="cerca needs Linux on x86-64, with glibc 2.28 or later" libc
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "$needs, and this is $(uname -sm); see docs/installing.md"
  libc=$(getconf GNU_LIBC_VERSION 2>/dev/null) || libc="a system without glibc"
  [[ $libc =~ ^glibc\ 2\.([0-9]+) && ${BASH_REMATCH[1]} -ge 28 ]] || fail "$needs, and this is $libc; see docs/installing.md"
}

# use_environment FILE: each version of the file has a folder of its own, so branches never disturb each other.
use_environment() {
  local file=$1 digest installer
  check_platform
  [[ $cache_dir != *[[:space:]]* ]] || fail "the compiler cannot live in '$cache_dir': set CERCA_CACHE_DIR to a path with no space"
  digest=$(sha256sum <"$file")
  environment=$cache_dir/env-${digest:0:12}
  if [[ ! -e $environment/.complete ]]; then
    installer=$(find_installer) || exit
    echo "Installing $file in $environment" >&2
    rm -rf "$environment"
    MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$cache_dir/mamba} \
      "$installer" env create --yes --quiet --prefix "$environment" --file "$file" >&2
    touch "$environment/.complete"
  fi
  export PATH=$environment/bin:$PATH
}
