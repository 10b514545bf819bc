#!/usr/bin/env bash
# Runs a compiler, and fails if it narrows a value to `long`: refuse-narrowing.sh COMPILER ARGUMENT...
# Those are the conversions that lose bits only on Windows. GCC can warn of all narrowing or none, so this picks.
set -euo pipefail

status=0
said=$(LC_ALL=C "$@" -Wconversion -Wno-float-conversion -Wno-error=conversion -fdiagnostics-plain-output 2>&1) ||
  status=$?
if grep -E " to ('[^']*' \{aka )?'long (unsigned )?int'.*\[-Wconversion\]" <<<"$said" |
  sed 's/: warning: /: error: long has 32 bits on Windows: /'; then
  exit 1
fi
# Without the harmless conversions, the rest may be only their context.
rest=$(grep -vF '[-Wconversion]' <<<"$said" || true)
if ((status != 0)) || [[ $rest == *': warning: '* ]]; then echo "$rest" >&2; fi
exit $status
