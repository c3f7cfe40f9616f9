#!/usr/bin/env bash
# Every board's image links and suits its chip; the Pico's is played in rp2040js, and QEMU's by keys.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

need_host_sim
need_apt node nodejs node
need_apt npm npm node
(cd tests/boards && npm ci --silent --no-audit --no-fund && npx eslint --max-warnings 0 . && npx tsc)
must_fail 'no board is named' firmware/build uno

# Linking takes one core, so the emulators get the other.
firmware/build pico qemu
node --test --test-reporter=spec --test-concurrency=1 tests/boards/{pico,qemu}.test.js >"$SCRATCH/played" 2>&1 &
players=$!
firmware/build pico2 microbit-v2 stm32f411
for board in firmware/boards/*/memory.x; do
    (cd "${board%/*}" && cargo clippy --quiet --locked --release -- -D warnings)
done
node --test --test-reporter=spec tests/boards/images.test.js

wait $players || fail "$(cat "$SCRATCH/played")"
cat "$SCRATCH/played"
