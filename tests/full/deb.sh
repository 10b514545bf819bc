#!/usr/bin/env bash
# Packages a build, installs the .deb in a bare Debian 12 root, which has no checkout and no GPU library, and runs
# the main job there: on the CPU, then on OpenCL once that is installed. Usage: deb.sh BUILD
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/../.."
source tests/full/support/bare-root.bash

make_bare_root bookworm
cpack --config "$build/CPackConfig.cmake" -B "$root/package"
install='apt-get install -y -qq --no-install-recommends'
in_root "apt-get update -qq && $install /package/mersenne-scan_*.deb >/dev/null && rm -r /package"

if in_root 'ldconfig --print-cache' | grep -E 'libcuda|libamdhip|libOpenCL'; then
  fail "the package brought a GPU library with it"
fi
in_root 'mersenne-scan devices'
expect_main_job mersenne-scan auto
expect_main_job mersenne-scan cpu
in_root 'cd /usr/share && ls man/man1/mersenne-scan.1.gz bash-completion/completions/mersenne-scan'

in_root "$install ocl-icd-libopencl1 pocl-opencl-icd >/dev/null"
expect_main_job mersenne-scan opencl
