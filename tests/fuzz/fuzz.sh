#!/usr/bin/env bash
# fuzz.sh [NAME] [SECONDS]: runs one fuzzer, or each, for that long. Started by ./run fuzz.
set -euo pipefail
program=build/address/bin/cerca_fuzz
mapfile -t names < <(CERCA_FUZZER='' "$program")
if [[ ${1:-} == [a-z]* ]]; then
  [[ " ${names[*]} " == *" $1 "* ]] || { echo "run: the fuzzers are: ${names[*]}" >&2; exit 2; }
  names=("$1")
  shift
fi

for name in "${names[@]}"; do
  folder=build/fuzz/$name
  mkdir -p "$folder/corpus"
  echo "Fuzzing $name; the log is $folder/log" >&2
  CERCA_FUZZER=$name "$program" "$folder/corpus" -max_total_time="${1:-600}" -max_len=2000 -timeout=60 \
    -artifact_prefix="$folder/" -print_final_stats=1 2>"$folder/log" || {
    tail -n 60 "$folder/log" >&2
    echo "To see it again: CERCA_FUZZER=$name $program $folder/THAT_FILE" >&2
    exit 1
  }
  grep '^Done' "$folder/log" >&2
done
