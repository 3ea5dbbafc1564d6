#!/usr/bin/env bash
# Runs every kernel in Oclgrind, which finds races and stray accesses that PoCL hides.
set -euo pipefail

export OCL_ICD_VENDORS=$TEST_TMPDIR/oclgrind.icd OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1
export OCLGRIND_LOG=$TEST_TMPDIR/findings

# Where Oclgrind is not a package, ./bazelw has unpacked it with the libraries that it needs.
root=
if [[ ! -e /usr/lib/oclgrind ]]; then
  root=$MALIBENCH_CACHE/oclgrind
  export LD_LIBRARY_PATH=$root/private
fi
echo "$root/usr/lib/oclgrind/liboclgrind-rt-icd.so" >"$OCL_ICD_VENDORS"

# Its findings leave the exit code alone, so first prove that they reach the log.
XML_OUTPUT_FILE='' GTEST_OUTPUT='' tests/bench/worker/kernels_test --gtest_filter='Overlap.*'
grep -q 'data race' "$OCLGRIND_LOG"
rm "$OCLGRIND_LOG"

tests/bench/worker/kernels_test --gtest_filter='*EveryKernel*'
if [[ -s $OCLGRIND_LOG ]]; then
  head -n 100 "$OCLGRIND_LOG"
  exit 1
fi
