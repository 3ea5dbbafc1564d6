# shellcheck shell=bash
# Shared by run and full: each stage adds to one tally, which they print last.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1
tally=$(mktemp)
trap 'rm -f "$tally" "$tally.events"' EXIT

# Usage: bazel_tests ARGUMENT...
bazel_tests() {
  echo "== ./bazelw test $* ($((SECONDS / 60)) min in)"
  : >"$tally.events"
  ./bazelw test --config=strict --keep_going --noshow_progress --nocache_test_results \
    "--build_event_json_file=$tally.events" "$@"
  python3 .ci/count_tests.py "$tally.events" $? >>"$tally" || echo "failed counting $*" >>"$tally"
}

linters() {
  local check
  for check in $(.ci/lint --list); do
    echo "== .ci/lint $check ($((SECONDS / 60)) min in)"
    if .ci/lint "$check"; then echo "passed $check" >>"$tally"; else echo "failed $check" >>"$tally"; fi
  done
}

finish() {
  local failed
  failed=$(grep -c '^failed' "$tally")
  grep '^failed' "$tally"
  echo "== done in $((SECONDS / 60)) min"
  echo "$(grep -c '^passed' "$tally") passed, $failed failed"
  ((failed == 0))
}
