#!/usr/bin/env bash
# Runs the formatters' and linters' checks on every tracked file. Needs a configured build/.
set -euo pipefail
cd "$(dirname "$0")/.."

sources() {
  find lib include tools test docs .ci -type f \( "$@" \) -print0 | sort -z
}

echo "clang-format"
sources -name '*.[ch]' -o -name '*.cpp' | xargs -0 clang-format-22 --dry-run --Werror
echo "shellcheck"
sources -name '*.sh' -o -path .ci/run | xargs -0 shellcheck
echo "flake8"
sources -name '*.py' | xargs -0 /usr/bin/python3 -m flake8
echo "mypy"
sources -name '*.py' -not -path 'test/*' |
  xargs -0 -r /usr/bin/python3 -m mypy --strict --ignore-missing-imports --cache-dir build/mypy
echo "clang-tidy"
# A root such as ~/c++ would otherwise match no file, and so pass.
root_pattern=${PWD//[^[:alnum:]]/.}
run-clang-tidy-22 -quiet -hide-progress -p build -extra-arg=-Wno-unknown-warning-option \
  -source-filter="$root_pattern/(lib|tools|test)/.*\.(c|cpp)$"
