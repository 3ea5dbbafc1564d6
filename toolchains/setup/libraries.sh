# shellcheck shell=bash
# Pinned libraries, unpacked in the user's cache, where third_party/repositories.bzl finds them.
# Each comes from Debian 12's package if there is a Debian mirror, and otherwise from its makers.

LIBRARIES=$MALIBENCH_CACHE/libraries
# Each has a function get_NAME below. Bazel learns the versions from this list.
PINNED_LIBRARIES="benchmark-1.9.1 chartjs-3.9.1 cli11-2.1.2 fmt-9.1.0 googletest-1.12.1 json-3.11.2 opencl-2023.02.06 toml-3.3.0"

# The three functions below fill $library, by way of the empty folder $stage.

# Usage: from_debian POOL_FILE SHA256 PATH...
# Keeps the licence, and these paths under /usr. Nothing is installed, so it needs no apt.
from_debian() {
  local mirror package=${1##*/}
  mirror=$(debian_mirror)
  [[ -n $mirror ]] && download "${mirror%/}/pool/main/$1" "$2" "$stage/package.deb" || return 1
  (
    ar p "$stage/package.deb" data.tar.xz | tar --extract --xz --no-same-owner --directory "$stage" &&
      cd "$stage/usr" && cp -R "${@:3}" "share/doc/${package%%_*}/copyright" "$library"
  ) || die "cannot unpack $package into $library."
}

# Usage: unpack_makers LICENCE PATH...
unpack_makers() {
  (
    cd "$stage" && tar --extract --gzip --no-same-owner --strip-components 1 --file makers.tar.gz &&
      cp -R "${@:2}" "$library" && cp "$1" "$library/copyright"
  ) || die "cannot unpack the download into $library."
}

# Usage: from_makers REPOSITORY TAG SHA256 LICENCE PATH...
from_makers() {
  download "$GITHUB/$1/archive/refs/tags/$2.tar.gz" "$3" "$stage/makers.tar.gz" && unpack_makers "${@:4}"
}

# Debian's source archive is the same file as the makers'.
get_benchmark() {
  local mirror sha256=32131c08ee31eeff2c8968d7e874f3cb648034377dfc32a4c377fa8796d84981
  mirror=$(debian_mirror)
  [[ -n $mirror ]] &&
    download "${mirror%/}/pool/main/b/benchmark/benchmark_1.9.1.orig.tar.gz" $sha256 "$stage/makers.tar.gz" ||
    download "$GITHUB/google/benchmark/archive/refs/tags/v1.9.1.tar.gz" $sha256 "$stage/makers.tar.gz" || return 1
  mkdir "$library/tools"
  unpack_makers LICENSE include src
  cp -R "$stage"/tools/{compare.py,gbench} "$library/tools"
}

get_cli11() {
  from_debian c/cli11/libcli11-dev_2.1.2+ds-1_all.deb \
    f1f6ee9ec053e0e0bcec47345e241b6a8ee006321248b4329e9ce88d2b4b64a8 include/CLI ||
    from_makers CLIUtils/CLI11 v2.1.2 \
      26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb LICENSE include/CLI
}

get_fmt() {
  from_debian f/fmtlib/libfmt-dev_9.1.0+ds1-2_amd64.deb \
    c8fa00dd0269e6eda9fd06668df3d720de4b5a1f647dcd3c6e0ba63f0cbf2150 include/fmt ||
    from_makers fmtlib/fmt 9.1.0 \
      5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2 LICENSE.rst include/fmt
}

get_json() {
  from_debian n/nlohmann-json3/nlohmann-json3-dev_3.11.2-2_all.deb \
    ec57940def6b6186c30be0e0ee81d1e58f86d11a54a145b28686a1e3e4aae801 include/nlohmann ||
    from_makers nlohmann/json v3.11.2 \
      d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273 LICENSE.MIT include/nlohmann
}

get_opencl() {
  from_debian k/khronos-opencl-headers/opencl-c-headers_3.0~2023.02.06-1_all.deb \
    81fedfd0a14a0694c4f6097faea417e1d9afc0c80cb41aa9e7b65e2c51f5fc4b include/CL ||
    from_makers KhronosGroup/OpenCL-Headers v2023.02.06 \
      464d1b04a5e185739065b2d86e4cebf02c154c416d63e6067a5060d7c053c79a LICENSE CL
}

get_toml() {
  from_debian t/tomlplusplus/libtomlplusplus-dev_3.3.0+ds-1_amd64.deb \
    2779cce0001466dcf60eb6262ff68a888d49f9e30aee80c499d1d4f6f9f6e12e include/toml++ ||
    from_makers marzer/tomlplusplus v3.3.0 \
      fc1a5eb410f3c67e90e5ad1264a1386d020067cfb01b633cc8c0441789aa6cf2 LICENSE include/toml++
}

get_googletest() {
  from_debian g/googletest/googletest_1.12.1-0.2_all.deb \
    927be72067517da503b6538026d451455c9e860f5dbfe237f792543db7d5a928 src/googletest/google{mock,test} ||
    from_makers google/googletest release-1.12.1 \
      81964fe578e9bd7c94dfdb09c8e4d6e6759e19967e397dbea48d1c10e45d0df2 LICENSE google{mock,test}
}

# The makers pack one build more than once, so here the pin is on the script and not its archive.
get_chartjs() {
  from_debian n/node-chart.js/libjs-chart.js_3.9.1+~0.2.1-2_all.deb \
    16456ab02ad662f480ae3f4d0769a069f69133d0a957821925bbdd648ae5390a share/javascript/chart.js/chart.min.js &&
    return
  local url=$GITHUB/chartjs/Chart.js/releases/download/v3.9.1/chart.js-3.9.1.tgz
  fetch "$url" "$stage/makers.tar.gz" || return 1
  unpack_makers LICENSE.md dist/chart.min.js
  verify "chart.min.js in $url" fbc45926e6b46845a0f905552a0e0b1331049bff1115ecf94dbe0904d895e710 "$library/chart.min.js"
}

# Usage: install_library NAME-VERSION
install_library() {
  local library=$LIBRARIES/$1 stage=$LIBRARIES/$1/stage
  say "downloading $1 into $LIBRARIES"
  mkdir -p "$stage"
  "get_${1%%-*}" ||
    die "cannot download $1. Check the network, or name a Debian mirror in MALIBENCH_DEBIAN_MIRROR."
  rm -rf "$stage"
}

need_libraries() {
  local name
  for name in $PINNED_LIBRARIES; do
    once "$LIBRARIES/$name" install_library "$name"
  done
}
