#!/usr/bin/env bash
# Cross-builds for Windows and tests under Wine, on the CPU and on OpenCL. Usage: wine.sh BUILD, where BUILD is a
# Linux build with its tests. Those that start the program start the one from the unpacked zip.
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/../.."
source tests/full/support/bare-root.bash

command -v wine >/dev/null || skip "Wine is not installed"
[[ $(apt-get indextargets 'Label: Debian') ]] || skip "the Windows build needs Debian"
scripts/build-windows -DMERSENNE_TESTS=ON -DMERSENNE_WERROR=ON

work=$(mktemp -d)
export WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8 MERSENNE_TEST_BACKENDS=opencl
# Unless it stays, Wine's server starts anew for each test, and holds on to the first one's output.
trap 'wineserver --kill && wineserver --wait; rm -rf "$work"' EXIT
mkdir "$WINEPREFIX" "$work/bin"
g++ -shared -fPIC -Wl,--as-needed -o "$work/keep-wine-signals.so" tests/full/support/keep-wine-signals.cpp
export LD_PRELOAD=$work/keep-wine-signals.so
wineserver --persistent
wine wineboot --init </dev/null >"$work/boot.log" 2>&1

unzip -q build-windows/mersenne-scan-*.zip -d "$work/unpacked"
# Wine finds its server by TMPDIR, which some tests change. And it starts with no random addresses, as one start in
# some thousands finds a fixed address of its own taken.
cat >"$work/bin/mersenne-scan" <<END
#!/bin/sh
exec env -u TMPDIR ${TMPDIR:+"TMPDIR='$TMPDIR'"} setarch -R wine '$work/unpacked/mersenne-scan.exe' "\$@"
END
chmod +x "$work/bin/mersenne-scan"

skips=$(sed -E '/^(#|$)/d' tests/full/support/wine-skips.txt)
run_tests() {
  setarch -R ctest --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 600 \
    --exclude-regex "Full\\.|$(cut -d ' ' -f 1 <<<"$skips" | paste -s -d '|')" "$@"
}

failed=()
run_tests --test-dir build-windows || failed+=("the Windows tests")
MERSENNE_TEST_PROGRAM=$work/bin/mersenne-scan run_tests --test-dir "$build" --label-regex '^tests_apps$' ||
  failed+=("the commands")
tests/full/support/windows-program.sh "$work/bin/mersenne-scan" "$build/mersenne-scan" || failed+=("the zip")

echo "Skipped, and why:"
echo "$skips"
grep -r --only-matching 'Linux only: .*' tests --exclude=wine.sh
((${#failed[@]} == 0)) || fail "${failed[*]}"
