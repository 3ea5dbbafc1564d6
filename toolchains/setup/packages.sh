# shellcheck shell=bash
# Distribution packages.

# Each Debian package that the build needs, and a file that shows it on any distribution.
declare -A BUILD_PACKAGES=(
  [g++]=/usr/bin/g++
  [curl]=/usr/bin/curl
  [libcli11-dev]=/usr/include/CLI/CLI.hpp
  [libfmt-dev]=/usr/include/fmt/format.h
  [libjs-chart.js]=/usr/share/javascript/chart.js/chart.min.js
  [nlohmann-json3-dev]=/usr/include/nlohmann/json.hpp
  [opencl-c-headers]=/usr/include/CL/cl.h
  [ocl-icd-libopencl1]=/etc/OpenCL/vendors
  [pocl-opencl-icd]=/etc/OpenCL/vendors
  [ca-certificates]=/etc/ssl/certs
)

is_debian() { has apt-get && has dpkg-query; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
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
  local install=(apt-get install --yes -qq --no-install-recommends "${missing[@]}")
  ((EUID == 0)) || has sudo || die "there is no sudo here. As root, run: ${install[*]}"
  # One unreachable third-party source must not stop the install.
  as_root apt-get update -qq >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive "${install[@]}" >&2 ||
    die "apt could not install ${missing[*]}. On Ubuntu, enable the 'universe' component."
}

need_build_packages() {
  if is_debian; then
    need_packages "${!BUILD_PACKAGES[@]}"
    return
  fi
  local package missing=()
  for package in "${!BUILD_PACKAGES[@]}"; do
    [[ -e ${BUILD_PACKAGES[$package]} ]] || missing+=("$package (${BUILD_PACKAGES[$package]})")
  done
  ((${#missing[@]} == 0)) ||
    die "install your distribution's equivalents of these Debian packages:$(printf '\n  %s' "${missing[@]}")"
}
