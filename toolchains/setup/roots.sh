# shellcheck shell=bash
# Debian's packages, unpacked and not installed: ARM systems for toolchains/emulate.sh, and the
# tools of `check`. `malibench setup` runs this file too, so the fetch_ functions must need no root.

# Usage: unpack_own_package FOLDER PACKAGE
unpack_own_package() {
  mkdir -p "$1"
  (cd "$1" && apt-get download -qq "$2" 2>/dev/null && dpkg-deb --extract ./*.deb .) ||
    die "cannot download $2. Check the network, and run 'apt-get update' as root."
}

# Finds mmdebstrap and Debian's keyring, or puts them in the cache.
fetch_unpacker() {
  is_debian || die "this needs the apt of Debian or Ubuntu. Elsewhere, install oclgrind from your" \
    "distribution; --for then checks all but registers and spills."
  if ! has mmdebstrap; then
    once "$MALIBENCH_CACHE/mmdebstrap" unpack_own_package "$MALIBENCH_CACHE/mmdebstrap" mmdebstrap
    PATH=$PATH:$MALIBENCH_CACHE/mmdebstrap/usr/bin
  fi
  local keyring=usr/share/keyrings/debian-archive-keyring.gpg
  [[ -n ${MALIBENCH_DEBIAN_KEYRING:-} || -f /$keyring ]] && return
  once "$MALIBENCH_CACHE/keyring" unpack_own_package "$MALIBENCH_CACHE/keyring" debian-archive-keyring
  MALIBENCH_DEBIAN_KEYRING=$MALIBENCH_CACHE/keyring/$keyring
}

# Usage: unpack_debian FOLDER ARCHITECTURE SUITE PACKAGE,PACKAGE...
unpack_debian() {
  say "unpacking Debian $3 for $2 into $1: $4"
  local mirror log keyring=${MALIBENCH_DEBIAN_KEYRING:-/usr/share/keyrings/debian-archive-keyring.gpg}
  [[ -f $keyring ]] || die "there is no keyring $keyring. Name Debian's in MALIBENCH_DEBIAN_KEYRING."
  mirror=$(debian_mirror)
  # Not --quiet, which would hide the cause of a failure.
  if ! log=$(LC_ALL=C mmdebstrap --variant=extract --mode=chrootless --skip=check/qemu,check/chrootless \
    "--keyring=$keyring" "--architectures=$2" "--include=$4" "$3" "$1" ${mirror:+"$mirror"} 2>&1); then
    tail -n 20 <<<"$log" >&2
    case $log in
      *NO_PUBKEY* | *'Missing key'*)
        die "$keyring lacks the key of Debian $3, as Ubuntu 22.04's does. Install Debian's own" \
          "debian-archive-keyring package with 'dpkg -i', or name its keyring in MALIBENCH_DEBIAN_KEYRING."
        ;;
      *'Failed to fetch'* | *'does not have a Release file'*)
        die "cannot download Debian $3. Check the network, or name a mirror in MALIBENCH_DEBIAN_MIRROR."
        ;;
      *) die "cannot unpack Debian $3. The message of mmdebstrap above says why." ;;
    esac
  fi
  [[ -e $1/lib ]] || ln -s usr/lib "$1/lib"
}

# Usage: unpack_pocl FOLDER ARCHITECTURE TRIPLE LINKER
unpack_pocl() {
  local root=$1 triple=$3
  unpack_debian "$root" "$2" bookworm pocl-opencl-icd,ocl-icd-libopencl1,libstdc++6
  # PoCL links each kernel with whatever has this name on the PATH.
  mkdir "$root/linker"
  cat >"$root/linker/$4" <<END
#!/bin/sh
exec $triple-ld --sysroot='$root' -L'$root/usr/lib/gcc/$triple/12' -L'$root/usr/lib/$triple' -L'$root/lib/$triple' "\$@"
END
  chmod +x "$root/linker/$4"
}

# Usage: need_root armhf|arm64|panfrost
need_root() {
  local root=$MALIBENCH_CACHE/root-$1
  need_packages qemu-user mmdebstrap debian-archive-keyring binutils-arm-linux-gnueabihf binutils-aarch64-linux-gnu
  case $1 in
    armhf) once "$root" unpack_pocl "$root" armhf arm-linux-gnueabihf armv7-unknown-linux-gnueabihf-ld ;;
    arm64) once "$root" unpack_pocl "$root" arm64 aarch64-linux-gnu aarch64-unknown-linux-gnu-ld ;;
    panfrost) fetch_mali_compiler ;;
  esac
}

# Usage: unpack_oclgrind FOLDER
unpack_oclgrind() {
  unpack_debian "$1" "$(dpkg --print-architecture)" bookworm oclgrind
  # Only what a later Debian may lack: its own C and C++ runtimes must stay in use.
  mkdir "$1/private"
  ln -s "$1"/usr/lib/*/lib{oclgrind-21.10.so,LLVM-14.so.1,edit.so.2,z3.so.4,xml2.so.2,icu*.so.72,bsd.so.0,readline.so.8} "$1/private/"
}

has_oclgrind() {
  is_ready "$MALIBENCH_CACHE/oclgrind" ||
    compgen -G '/usr/lib*/liboclgrind-rt.so' >/dev/null ||
    [[ -e /usr/lib/oclgrind || -e /usr/local/lib/liboclgrind-rt.so ]]
}
has_qemu() { has qemu-aarch64 || is_ready "$MALIBENCH_CACHE/qemu"; }

# Debian 13 has no Oclgrind, so this is Debian 12's.
fetch_oclgrind() {
  has_oclgrind && return
  fetch_unpacker
  once "$MALIBENCH_CACHE/oclgrind" unpack_oclgrind "$MALIBENCH_CACHE/oclgrind"
}

need_oclgrind() {
  has_oclgrind && return
  if is_debian && ! apt_offers oclgrind && [[ -n $(debian_mirror) ]]; then
    fetch_oclgrind
  else
    need_packages oclgrind
  fi
}

# Debian 13's emulators need no library, so one file of them is enough.
unpack_qemu() {
  mkdir "$1"
  unpack_debian "$1/all" "$(dpkg --print-architecture)" trixie qemu-user
  mv "$1/all/usr/bin/qemu-aarch64" "$1/"
  rm -rf "${1:?}/all"
}

# Debian builds Mesa's Mali driver only for ARM.
fetch_mali_compiler() {
  local root=$MALIBENCH_CACHE/root-panfrost
  has_qemu && is_ready "$root" && return
  fetch_unpacker
  has_qemu || once "$MALIBENCH_CACHE/qemu" unpack_qemu "$MALIBENCH_CACHE/qemu"
  once "$root" unpack_debian "$root" arm64 trixie mesa-opencl-icd,mesa-drm-shim,ocl-icd-libopencl1
}

describe_desk_tools() {
  local missing=()
  has_oclgrind || missing+=("Oclgrind, from Debian 12: 270 MB on disk")
  is_ready "$MALIBENCH_CACHE/root-panfrost" || missing+=("Mesa for arm64, from Debian 13: 450 MB on disk")
  has_qemu || missing+=("QEMU, to run that Mesa, from Debian 13: 16 MB on disk, and more while it is unpacked")
  if ((${#missing[@]} == 0)); then
    echo "Nothing is left to fetch."
    return
  fi
  echo "Set-up fetches these into $MALIBENCH_CACHE, and needs no root. If it is interrupted, run it again."
  printf '  %s\n' "${missing[@]}"
}
