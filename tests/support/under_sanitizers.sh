#!/usr/bin/env bash
# Runs a test, and fails it if any process that it started made a sanitizer report.
set -u

reports=$TEST_TMPDIR/sanitizer
# Drivers leak by design, and the tests' deliberate crashes must stay signals.
export ASAN_OPTIONS=log_path=$reports:detect_leaks=0:handle_segv=0:use_sigaltstack=0
export UBSAN_OPTIONS=log_path=$reports:print_stacktrace=1
"$@"
code=$?
for report in "$reports".*; do
  [[ -e $report ]] && cat "$report" && code=1
done
exit "$code"
