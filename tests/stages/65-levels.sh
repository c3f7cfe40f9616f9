#!/usr/bin/env bash
# On a Cortex-M4, a level of 10,000 triangles costs little more than one of 100.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

run_on_m4 mote-levels 60 >"$SCRATCH/counts" || fail "the image failed"
{
    read -r _ small_ray small_step
    read -r _ large_ray large_step
} <"$SCRATCH/counts"

# at_most WHAT SMALL LARGE PERCENT
at_most() {
    echo "$1: $2 instructions on 100 triangles, $3 on 10,000"
    [ $((100 * $3)) -le $(($4 * $2)) ] || fail "$1 costs more than $4% on the large level"
}

at_most "a short ray" "$small_ray" "$large_ray" 250
at_most "a step with 10 bodies" "$small_step" "$large_step" 200
must_fail 'costs more' at_most "a step" 100 201 200
