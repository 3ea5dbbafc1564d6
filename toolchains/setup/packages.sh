# shellcheck shell=bash
# Distribution packages.

# Each program that the build needs, and its package in Debian.
declare -A BUILD_PROGRAMS=([g++]=g++ [ar]=binutils [curl]=curl [tar]=tar [gzip]=gzip [xz]=xz-utils [flock]=util-linux)

is_debian() { has apt-get && has dpkg-query; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_offers() { [[ $(apt-cache show "$1" 2>/dev/null) == *Filename:* ]]; }

# Usage: why_not_installed PACKAGE...
why_not_installed() {
  local package unknown=()
  for package in "$@"; do
    apt_offers "$package" || unknown+=("$package")
  done
  if ((${#unknown[@]} == 0)); then
    echo "apt could not install $*. Its message above says why."
  elif ! apt_offers dpkg; then
    echo "apt has no list of your distribution's packages. Check the network, and that 'apt-get update' works."
  elif [[ ${unknown[*]} == chromium ]]; then
    echo "apt has no chromium, which Ubuntu offers only as a snap. Install Google Chrome, which serves as well."
  else
    echo "apt has no ${unknown[*]}. Add a source that has, such as Ubuntu's 'universe', or use a later release."
  fi
}

# Usage: need_packages PACKAGE...
need_packages() {
  if ! is_debian; then
    say "this is not Debian or Ubuntu, so these packages are taken to be present: $*"
    return
  fi
  local installed package missing=()
  installed=$(dpkg-query --show --showformat '${db:Status-Status}:${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed:$package"$'\n'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing with apt: ${missing[*]}"
  local install=(apt-get install --yes -qq --no-install-recommends -o DPkg::Lock::Timeout=600 "${missing[@]}")
  ((EUID == 0)) || has sudo || die "there is no sudo here. As root, run: ${install[*]}"
  # One unreachable third-party source must not stop the install.
  as_root apt-get update -qq >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive "${install[@]}" >&2 ||
    die "$(why_not_installed "${missing[@]}")"
}

# tests/support/chromium.py chooses in the same way. A snap is confined to folders of its own.
need_browser() {
  has google-chrome || [[ $(command -v chromium) == /* && $(command -v chromium) != /snap/* ]] ||
    need_packages chromium
}

need_build_packages() {
  if is_debian; then
    need_packages "${BUILD_PROGRAMS[@]}" ca-certificates ocl-icd-libopencl1 pocl-opencl-icd
    return
  fi
  # A driver is not needed to build, and malibench itself says so if it finds none.
  local program missing=()
  for program in "${!BUILD_PROGRAMS[@]}"; do
    has "$program" || missing+=("$program")
  done
  ((${#missing[@]} == 0)) || die "install these programs from your distribution: ${missing[*]}"
}
