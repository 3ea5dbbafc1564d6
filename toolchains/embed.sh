#!/usr/bin/env bash
# Usage: embed.sh HEADER FUNCTION FILE...
# Prints C++ that defines `std::string_view FUNCTION(std::string_view file_name)`.
set -euo pipefail

printf '#include "%s"\n#include <stdexcept>\n#include <string>\n' "$1"
printf 'std::string_view malibench::%s(std::string_view file_name) {\n' "$2"
for file in "${@:3}"; do
  printf 'if (file_name == "%s") return {\n' "$(basename "$file")"
  od --address-radix=n --output-duplicates --format=o1 --width=64 "$file" | sed 's/ /\\/g; s/.*/"&"/'
  printf ', %s};\n' "$(wc -c <"$file")"
done
printf 'throw std::logic_error("no embedded file " + std::string(file_name));\n}\n'
