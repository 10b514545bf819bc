#!/usr/bin/env bash
# Runs the suites named ...Oclgrind of a test program on the Oclgrind simulator: under-oclgrind.sh PROGRAM [FLAG...]
# Oclgrind exits 0 after races, wild accesses and uninitialised reads, so this fails if its log is not empty.
set -euo pipefail

skip() {
  echo "skipped: $1"
  exit 77
}

simulator=$(find /usr/lib /usr/lib64 /usr/local/lib -maxdepth 3 -name liboclgrind-rt-icd.so -print -quit 2>/dev/null || true)
[[ -n $simulator ]] || skip "Oclgrind is not installed"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
echo "$simulator" >"$folder/oclgrind.icd"

status=0
OCL_ICD_VENDORS=$folder OCLGRIND_LOG=$folder/log OCLGRIND_MAX_ERRORS=10 OCLGRIND_NUM_THREADS=1 \
  OCLGRIND_DATA_RACES=1 OCLGRIND_UNINITIALIZED=1 OCLGRIND_CHECK_API=1 MERSENNE_TEST_BACKENDS=opencl \
  "$1" --gtest_filter='*Oclgrind.*' "${@:2}" | tee "$folder/output" || status=$?

if [[ -s $folder/log ]]; then
  echo "Oclgrind reported:"
  cat "$folder/log"
  exit 1
fi
((status == 0)) || exit 1
grep -q '^\[ RUN ' "$folder/output" || skip "$1 has no suite for Oclgrind"
[[ -e $folder/log ]] || { echo "no test started Oclgrind" && exit 1; }
