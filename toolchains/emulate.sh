#!/usr/bin/env bash
# Usage: emulate.sh armhf|arm64|panfrost|llvmpipe PROGRAM [ARGUMENT...]
# Runs an ARM program under qemu-user, on Debian's ARM PoCL, or on Mesa's Panfrost compiler or CPU driver.
# A script runs as it is, and finds in MALIBENCH_RUN_UNDER the way to start ARM programs.
set -euo pipefail

system=$1
shift
if [[ $(head -c 2 "$1") == '#!' ]]; then
  MALIBENCH_RUN_UNDER="$(readlink -f "$0") $system" exec "$@"
fi

cache=${MALIBENCH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/malibench}
root=$cache/root-${system/llvmpipe/panfrost}
case $system in
  armhf) qemu=(qemu-arm -cpu cortex-a15) triple=arm-linux-gnueabihf ;;
  *) qemu=(qemu-aarch64 -cpu cortex-a72) triple=aarch64-linux-gnu ;;
esac
qemu+=(-L "$root" -E "LD_LIBRARY_PATH=$root/usr/lib/$triple:$root/lib/$triple")

# These name a file, since a 32-bit program cannot list a folder under qemu.
if [[ $system == panfrost ]]; then
  export OCL_ICD_VENDORS=$root/etc/OpenCL/vendors/rusticl.icd RUSTICL_ENABLE=panfrost
  export MESA_SHADER_CACHE_DISABLE=true PAN_GPU_ID=${PAN_GPU_ID:-620}
  qemu+=(-E "LD_PRELOAD=$root/usr/lib/$triple/libpanfrost_noop_drm_shim.so")
elif [[ $system == llvmpipe ]]; then
  export OCL_ICD_VENDORS=$root/etc/OpenCL/vendors/rusticl.icd RUSTICL_ENABLE=llvmpipe
  export RUSTICL_FEATURES=fp16 MESA_SHADER_CACHE_DISABLE=true
else
  export OCL_ICD_VENDORS=$root/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=$cache/scratch/pocl-$system
  export PATH=$root/linker:$PATH
fi
exec "${qemu[@]}" "$@"
