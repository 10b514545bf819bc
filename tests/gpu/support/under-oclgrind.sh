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

export OCL_ICD_VENDORS=$folder OCLGRIND_LOG=$folder/log OCLGRIND_MAX_ERRORS=10 OCLGRIND_NUM_THREADS=1
export OCLGRIND_DATA_RACES=1 OCLGRIND_UNINITIALIZED=1 OCLGRIND_CHECK_API=1 MERSENNE_TEST_BACKENDS=opencl
export OCLGRIND_BUILD_OPTIONS=-DON_OCLGRIND
run_tests() { "$1" --gtest_filter='*Oclgrind.*' "${@:2}"; }

# Each test gets a process of its own: Oclgrind mistakes a new buffer for a shorter one that was released.
count=$(run_tests "$@" --gtest_list_tests | grep -c '^  ' || true)
touch "$folder/output"
for ((test = 0; test < count; ++test)); do
  status=0
  GTEST_TOTAL_SHARDS=$count GTEST_SHARD_INDEX=$test run_tests "$@" | tee -a "$folder/output" || status=$?
  if [[ -s $folder/log ]]; then
    echo "Oclgrind reported:"
    cat "$folder/log"
    exit 1
  fi
  ((status == 0)) || exit 1
done
grep -q '^\[ RUN ' "$folder/output" || skip "$1 has no suite for Oclgrind"
[[ -e $folder/log ]] || { echo "no test started Oclgrind" && exit 1; }
