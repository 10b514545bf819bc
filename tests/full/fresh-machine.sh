#!/usr/bin/env bash
# Clones the last commit into a bare Debian 12 root with no CUDA toolkit, and runs the README's two commands there.
# Then it moves the checkout away, and runs the main job with the program that was built and installed from it.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/full/support/bare-root.bash

make_bare_root bookworm
git clone --quiet "file://$PWD" "$root/checkout"
in_root 'cd /checkout && scripts/demo'
in_root 'cd /checkout && scripts/test'

in_root 'cmake --install /checkout/build && mv /checkout /moved'
for program in /moved/build/mersenne-scan /usr/local/bin/mersenne-scan; do
  expect_main_job "$program" cpu
  expect_main_job "$program" opencl
done
