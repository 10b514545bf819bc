#!/usr/bin/env bash
# Includes point one way, apps -> gpu -> core -> kernels, and no folders include each other in a cycle.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Each line is a file and a header that it includes.
includes=$(grep -rHE --include='*.h' --include='*.cpp' '^ *# *include "[^"]*/' apps gpu core kernels |
  sed -E 's/:[^"]*"([^"]*)".*/ \1/')

declare -A layer=([tests]=5 [apps]=4 [gpu]=3 [core]=2 [kernels]=1)
status=0
while read -r file header; do
  if [[ -z ${layer[${header%%/*}]-} ]]; then
    echo "$file includes $header, which is not a path from the top of the tree"
    status=1
  elif ((${layer[${header%%/*}]} > ${layer[${file%%/*}]})); then
    echo "$file includes $header, which points the wrong way"
    status=1
  fi
done <<<"$includes"

# tsort fails on a cycle, and names its folders.
sed -E 's#/[^/ ]*( |$)#\1#g' <<<"$includes" | sort -u | tsort >/dev/null || status=1
exit $status
