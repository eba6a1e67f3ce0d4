#!/usr/bin/env bash
# Usage: launcher.sh SPARSELT-SIM CLIENT GFX942-CODE-OBJECT
set -u
sim=$1 client=$2 kernels=$3
counts=$(mktemp) truncated=$(mktemp)
trap 'rm -f "$counts" "$truncated"' EXIT
failures=0

# expect STATUS PATTERN COMMAND...
expect() {
  local status=$1 pattern=$2 output
  shift 2
  output=$("$@" 2>&1)
  if [[ $? != "$status" || $output != *$pattern* ]]; then
    printf 'expected status %s and "%s" from: %s\n%s\n' "$status" "$pattern" "$*" "$output"
    failures=$((failures + 1))
  fi
}

expect 0 '1 x AMD Instinct MI300X (simulated), gfx942:sramecc+:xnack-, 304' "$sim" --arch=gfx942 -- "$client"
expect 0 '3 x AMD Instinct MI355X (simulated), gfx950*, 256' "$sim" --arch=gfx950 --devices=3 -- "$client"
expect 0 'XT (simulated), gfx1200,' "$sim" --arch=gfx1200 -- "$client"
expect 0 'XT (simulated), gfx1201,' "$sim" --arch=gfx1201 -- "$client"

expect 1 "unknown architecture 'gfx1250'" "$sim" --arch=gfx1250 -- true
expect 1 "unknown wave order 'sideways'" "$sim" --arch=gfx942 --wave-order=sideways -- true
expect 1 '--devices must be' "$sim" --arch=gfx942 --devices=0 -- true
expect 1 'cannot write' "$sim" --arch=gfx942 --counts="$counts/below-a-file" -- true
expect 127 'cannot run' "$sim" --arch=gfx942 -- "$counts.missing"
expect 7 '' "$sim" --arch=gfx942 -- sh -c 'exit 7'
expect 2 'not for gfx950' "$sim" --arch=gfx950 -- "$client" "$kernels" 512
head -c 1000 "$kernels" >"$truncated"
expect 2 'invalid code object' "$sim" --arch=gfx942 -- "$client" "$truncated" 512

expect 0 'no error' "$sim" --arch=gfx942 --counts="$counts" -- "$client" "$kernels" 512
expect 0 '{"kernel":"vector_add32",*"waves":1,*"globalBytesWritten":512,' cat "$counts"
# The client exits with 0 after a fault; the launcher must not.
expect 1 'out-of-bounds*in kernel vector_add32*at 0x*: global_store*a kernel faulted' \
  "$sim" --arch=gfx942 --counts="$counts" -- "$client" "$kernels" 511
expect 0 '"waves":1,*"fault":"out-of-bounds"}' sed -n 2p "$counts"

exit $((failures > 0))
