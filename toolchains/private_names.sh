#!/usr/bin/env bash
# Usage: private_names.sh STAMP NM OBJECT...
# Fails if two objects define one name in an unnamed namespace, or as static. Compiled as one unit,
# their files would clash, or overload each other in silence.
set -euo pipefail

for object in "${@:3}"; do
  file=$(basename "$object" .o)
  # Keeps our own symbols of internal linkage, and cuts each down to its outermost private name.
  "$2" --defined-only --demangle "$object" | sed -nE '
    s/^[0-9a-f]+ [bdrt] //; T
    s/\(anonymous namespace\)::/@/g; s/\[abi:[a-z0-9]+\]//g
    s/^(vtable|typeinfo) for //; s/ \[clone .*//
    s/^[^<(]* (malibench::)/\1/
    /^malibench::(\w+::)*@?operator\b/d
    s/^(malibench::(\w+::)*)@(\w+).*/\1\3/p; t
    s/^(malibench::(\w+::)*\w+)(\([^@{]*\))?$/\1/p' | sort -u | sed "s/\$/ ${file%.pic}.cc/"
done | awk '
  $1 in owner { print "The private name " $1 " is in both " owner[$1] " and " $2 ". Rename one."; met = 1 }
  { owner[$1] = $2 }
  END { exit met }' >&2
touch "$1"
