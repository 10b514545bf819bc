#!/usr/bin/env bash
# Fuzzes the readers under ASan and UBSan: fuzz-readers.sh BUILD_FOLDER [SECONDS [INPUTS]]
# The corpus stays in the build folder, so each run goes on from the last.
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "$1")/fuzz
seconds=${2:-60}
inputs=${3:--1}

if ! command -v clang++-16 >/dev/null ||
  ! compgen -G "$(clang++-16 --print-runtime-dir)/libclang_rt.fuzzer*" >/dev/null; then
  echo "skipped: it needs clang-16 and libclang-rt-16-dev"
  exit 77
fi

cmake -S "$source" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++-16 -DCMAKE_BUILD_TYPE=Fuzz \
  -DCMAKE_CXX_FLAGS="-O1 -D_GLIBCXX_ASSERTIONS" -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
  -DMERSENNE_SANITIZE=fuzzer-no-link,address,undefined >/dev/null
cmake --build "$build" --target tests_fuzz

mkdir -p "$build/corpus"
cd "$build/corpus"
printf '# list\n138,000,001\nM(31) // x\n1.27E+02\n="61"\n89.0\n' >list
printf 'sep=;\r\nTitle;;\r\nn;Exponent;note\r\n7;138 000 001;"a;\r\n""b"""\r\nTotal;1\r\n' >table
printf '# n p\n| n | p |\n|--|--|\n| 2 | 31 |\n(1 row)\n' >drawn
printf '3 31 a\n5 61 b\n' >blanks
printf 'exponent,status,factor,k_from,k_to\n11,factored,23,1,1\n67,no-factor,,1,9\n15,composite-exponent,,,\n' >ours
printf 'p,divisor,searchedMersenne,detailedCheck,passedAllTests\n37,223,True,True,False\n61,0,True,False,True\n' >legacy
printf '{"exponent":11,"status":"factored","factor":"23","k_from":"1","k_to":"1","n":[{"p":2}]}\n' >json
printf '[{"p":11,"factor":"23,89"},\n {\n  "p": 43,\n  "factor_1": 431,\n  "b1": 9\n }\n]\n' >array
printf 'p,Factor (q),divisor 2,b1,b2\n11,23,89,10,99\n' >named
printf '%s\n' 'Self-test 4K passed!' 'M67 is not prime. Res64: 677D24EE8AE3B2C2. Wh4: B253EF24,14,02000300' >log
printf '11,23\n43,431\n11,2047\n' >factors
printf 'exponent,k,bits\n11,1,\n67,,2^30\n1277,0,67.5\n' >depths
printf '%s\n' '[Mon Jan 1 2024]' 'UID: a/b, M43 has a factor: 431 [TF:8:9:mfaktc]' 'M31/23 is a probable prime' \
  'no factor for M67 from 2^20 to 2^21 [mfaktc]' 'M1277 completed P-1, B1=100, B2=900' >sentences
printf '%s\n' '{"exponent":11,"worktype":"TF","status":"F","factors":["23","89"],"known-factors":["23"]}' \
  '{"exponent":67,"worktype":"TF","status":"NF","bitlo":1,"bithi":9,"rangecomplete":true}' \
  '{"exponent":67,"worktype":"P-1","status":"NF","b1":10,"b2":99}' \
  '{"exponent":61,"worktype":"PRP-3","status":"P"}' >gimps
printf '%s\n' 'M29/known_factors is not prime. Type-5 RES64: 0000000001234567. Wh8: 1,0' \
  'Known factors used for PRP test were: 233,1103' 'M43/431 is a probable prime!' 'Iteration 1 / 9' \
  'M67 completed 3 ECM curves, B1=9' 'M67 no factor to 2^20' 'F5 has a factor: 641' >prime95
printf '%s\n' 'M( 67 )C, 0x677d24ee8ae3b2c2, n = 1K' 'M( 61 )P, n = 1K' 'M67 found no factor (P-1, B1=9, B2=99)' \
  'Searching in the interval k=[0, 9]' 'Factor found: q = 431 = 2*p*k + 1' 'M(43) has 1 factors in range k' >others
printf '%s\t%s\t%s\n' 29 Factored '233;1103' 67 Unfactored 2^20 67 PM1 B1=9,B2=99 \
  67 LL 'Verified;d;u;677D24EE8AE3B2__;1' 67 PRP 'Verified;d;u;677D24EE8AE3B2C2;1;4;3' \
  43 History 'd;u;F-PM1;Factor: 431 / (P-1, B1=9)' 67 History 'd;u;NF;no factor from 2^9 to 2^10' >report
printf 'exponent\tfactored\ttfnf\tb1\tcurves\tbitlo\n43\t1\t9\t0\t\t\n67\t0\t20\t9\t2\t9.5\n' >bounds
printf '%s\n' '{"exponent":67,"worktype":"LL","status":"C","res64":"0","error-code":"10","errors":{"Jacobi":1}}' \
  '{"exponent":67,"worktype":"TF","status":"NF","bitlo":9,"bithi":20,"begink":9,"endk":99,"rangecomplete":0}' \
  '{"k":3,"n":9,"worktype":"ECM","status":"NF"}' >doubts
printf '%s\n' '; x' 'PRP=N/A,FFT2=1K,1,2,67,-1,9,0,0,0' 'Pminus1=1,2,67,-1,1e2,0' 'Pfactor=67,9,0' \
  'Factor=,200003,9.5 x' 'Test=67,4K,9,0' >worktodo-spellings
aid=0123456789ABCDEF0123456789ABCDEF
printf '%s\r\n' '[Worker #1]' "Factor=$aid,1277,20,24" 'Test=4423,30,0' 'DoubleCheck=N/A,1277,60,1 // x' >worktodo
printf '%s\n' 'B1=100,B2=900;PRP=N/A,1,2,2699,-1,40,2,3,5,"5399,307687"' 'Pminus1=1,2,67,-1,100,900,20' \
  'PFactor=1,2,1277,-1,60,1.3' "Cert=$aid,1,2,9787,-1,77" 'PRPDC=1277' >worktodo-prp
printf 'PRP PROOF\nVERSION=2\nHASHSIZE=64\nPOWER=2\nBASE=3\nNUMBER=M43/431\n%018d' 1 >proof
printf '1.5e3+2^61-1_0k' >typed
iconv -t UTF-16 table >wide
gzip -c ours >gzipped
cmake -E tar cf zipped --format=zip list
cmake -E tar cJf tarred list

# The fake stack, swept at every exception, a large quarantine and the entropic schedule took half of the time.
export ASAN_OPTIONS=detect_stack_use_after_return=0:malloc_context_size=5:quarantine_size_mb=16
"$build/tests/fuzz/tests_fuzz" -entropic=0 -max_total_time="$seconds" -runs="$inputs" -max_len=1024 -timeout=60 -verbosity=0 \
  -print_funcs=0 -print_final_stats=1 -artifact_prefix="$build/" .
