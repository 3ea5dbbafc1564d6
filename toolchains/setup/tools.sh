# shellcheck shell=bash
# Pinned tools, kept in the user's cache folder.

BAZEL_VERSION=7.7.1
BAZEL_HOME=$MALIBENCH_CACHE/bazel-$BAZEL_VERSION
BAZEL_RELEASES=${MALIBENCH_BAZEL_RELEASES:-$GITHUB/bazelbuild/bazel/releases/download}
declare -A BAZEL_SHA256=(
  [x86_64]=115a1b62be95f29e5821d4dddffba1b058905a48019b499919c285e7f708d5e2
  [arm64]=71df04ec724f1b577f1f47ec9a6b81d13f39683f6c3215cacf45fdaf40b2c5c1
)
ZIG_VERSION=0.14.1
ZIG_HOME=$MALIBENCH_CACHE/zig-$ZIG_VERSION
ZIG_RELEASES=https://ziglang.org/download
ZIG_SHA256=24aeeec8af16c381934a6cd7d95c807a8cb2cf7df9fa40d359aa884195c4716c

# Usage: from_conda_forge FOLDER PACKAGE=VERSION
# Fails if there is no conda client, or if it cannot install the package.
from_conda_forge() {
  local client
  for client in micromamba mamba conda; do
    has "$client" || continue
    say "installing $2 from conda-forge into $1"
    "$client" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "$2" >&2 && return
    say "$client could not install $2. To see why, run: $client create --prefix '$1' --override-channels --channel conda-forge $2"
    rm -rf "$1"
  done
  return 1
}

install_bazel() {
  from_conda_forge "$BAZEL_HOME" "bazel=$BAZEL_VERSION" && return
  local machine url
  machine=$(uname -m)
  machine=${machine/aarch64/arm64}
  [[ -n ${BAZEL_SHA256[$machine]:-} ]] ||
    die "Bazel has no release for $machine. Cross-build on a desktop: see docs/boards.md."
  url=$BAZEL_RELEASES/$BAZEL_VERSION/bazel-$BAZEL_VERSION-linux-$machine
  say "installing $url into $BAZEL_HOME"
  download "$url" "${BAZEL_SHA256[$machine]}" "$BAZEL_HOME/bin/bazel" ||
    die "cannot download $url. Check the network, or install micromamba."
  chmod +x "$BAZEL_HOME/bin/bazel"
}

need_bazel() { once "$BAZEL_HOME" install_bazel; }

install_zig() {
  from_conda_forge "$ZIG_HOME" "zig=$ZIG_VERSION" && return
  [[ $(uname -m) == x86_64 ]] || die "to cross-compile on this machine, install micromamba."
  local url=$ZIG_RELEASES/$ZIG_VERSION/zig-x86_64-linux-$ZIG_VERSION.tar.xz
  say "installing $url into $ZIG_HOME"
  download "$url" "$ZIG_SHA256" "$ZIG_HOME/bin/zig.tar.xz" ||
    die "cannot download $url. Check the network, or install micromamba."
  tar --extract --file "$ZIG_HOME/bin/zig.tar.xz" --directory "$ZIG_HOME/bin" --strip-components 1
  rm "$ZIG_HOME/bin/zig.tar.xz"
}

need_zig() { once "$ZIG_HOME" install_zig; }
