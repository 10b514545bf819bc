#!/usr/bin/env bash
# Clones the last commit into a bare Debian 13 root, and runs the README's two commands there. Then Mesa's Rusticl,
# a second OpenCL compiler, gets the conformance suite, tests of batches and sums, and `selftest`, on its CPU driver.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/full/support/bare-root.bash

make_bare_root trixie
git clone --quiet "file://$PWD" "$root/checkout"
in_root 'cd /checkout && scripts/demo'
in_root 'cd /checkout && scripts/test'

in_root 'apt-get install -y -qq --no-install-recommends mesa-opencl-icd >/dev/null'
on_rusticl() {
  in_root "cd /checkout/build && export OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd && $1"
}
[[ $(on_rusticl './mersenne-scan devices') == *RUSTICL_ENABLE=* ]] || fail "devices does not say how to enable Rusticl"
enable='export RUSTICL_ENABLE=llvmpipe MERSENNE_TEST_BACKENDS=opencl'
on_rusticl "$enable && tests/tests_conformance --gtest_filter='*opencl*:-*Full.*'"
on_rusticl "$enable && tests/tests_gpu_squaring --gtest_filter='Devices/Batch.*:Devices/Sums.Agree*'"
on_rusticl "$enable && ./mersenne-scan selftest --device opencl"

# It then offers FP64, with an fma that is not fused.
enable+=' RUSTICL_FEATURES=fp64'
[[ $(on_rusticl "$enable && ./mersenne-scan devices") == *'no FP64 (rusticl'* ]] || fail "an unfused fma was trusted"
on_rusticl "$enable && ./mersenne-scan selftest --device opencl"
