#!/usr/bin/env bash
# The dispatcher, the queue of long jobs and the ledger under ThreadSanitizer: thread-sanitizer.sh BUILD
set -euo pipefail
folder=$(realpath "$1")/sanitize-threads
cd "$(dirname "$0")/../.."

programs=(tests_core_scanner tests_core_search_pipeline tests_core_ledger)
cmake -S . -B "$folder" -G Ninja --log-level=ERROR -DMERSENNE_SANITIZE=thread -DCMAKE_UNITY_BUILD=ON \
  -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O1 -DMERSENNE_CUDA=OFF -DMERSENNE_HIP=OFF >/dev/null
cmake --build "$folder" --target "${programs[@]}" --parallel "$(nproc)"
for program in "${programs[@]}"; do
  # Older TSan runtimes cannot start in an address space that is randomised widely.
  TSAN_OPTIONS=halt_on_error=1 setarch --addr-no-randomize "$folder/tests/$program" --gtest_brief=1 \
    --gtest_filter='-*Full.*:*DeathTest*'
done
