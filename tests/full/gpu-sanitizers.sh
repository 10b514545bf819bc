#!/usr/bin/env bash
# The GPU runtime under sanitizers: all its tests and the soak of 102,400 launches under ASan and UBSan, then the
# pool under TSan. It builds only that test program, in BUILD/sanitize-*: gpu-sanitizers.sh BUILD
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/../.."

# On PoCL, whose device memory is the host's heap: there a copy that overruns shows too.
export OCL_ICD_VENDORS=pocl.icd
run_under() {
  local folder=$build/sanitize-${1%%,*}
  cmake -S . -B "$folder" -G Ninja --log-level=ERROR -DMERSENNE_SANITIZE="$1" -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_BUILD_TYPE=None -DMERSENNE_CUDA=OFF -DMERSENNE_HIP=OFF >/dev/null
  cmake --build "$folder" --target tests_gpu_runtime --parallel "$(nproc)"
  # Older TSan runtimes cannot start in an address space that is randomised widely.
  MERSENNE_TEST_BACKENDS=opencl setarch --addr-no-randomize "$folder/tests/tests_gpu_runtime" --gtest_filter="$2"
}

# PoCL's compiler leaks, and suppressing PoCL would hide our own leaks of OpenCL objects. So a first run fills
# its cache of kernels, and the second looks for leaks.
for find_leaks in 0 1; do
  ASAN_OPTIONS=detect_leaks=$find_leaks run_under address,undefined '-*SixteenThousand*:OclgrindLog.*'
done
run_under thread 'SlotPool.*:Guards.*:*/Threads.*'
