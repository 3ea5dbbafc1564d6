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

# Usage: stage NAME COMMAND...
stage() {
  echo "== ${*:2} ($((SECONDS / 60)) min in)"
  if "${@:2}"; then echo "passed $1" >>"$tally"; else echo "failed $1" >>"$tally"; fi
}

# Usage: linters CHECK_TO_LEAVE_OUT, which may be empty
linters() {
  local check
  for check in $(.ci/lint --list | grep -vx "$1"); do stage "$check" .ci/lint "$check"; done
}

finish() {
  local failed
  failed=$(grep -c '^failed' "$tally")
  grep '^failed' "$tally"
  echo "== done in $((SECONDS / 60)) min"
  echo "$(grep -c '^passed' "$tally") passed, $failed failed"
  ((failed == 0))
}
