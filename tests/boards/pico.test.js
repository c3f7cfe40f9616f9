// Plays the Pico's UF2 in rp2040js. The tests follow one another on one board.

import assert from "node:assert/strict";
import test from "node:test";

import { Pico } from "./pico.js";
import { Ssd1306 } from "./ssd1306.js";
import { checkSelfTest, desktopScreens } from "./support.js";

/** Of the 2.08 million cycles of a step. The rest is for flash misses, which the emulator does not model. */
const BUDGET = 1_400_000;

const pico = new Pico();
const frames = () => pico.display?.frames ?? [];

/** The steps and frames in each second that a log tells of. @param {string} log */
function rates(log) {
  return [...log.matchAll(/\w+: (\d+) steps .* (\d+) frames/g)].map(([, steps, frames]) => [+steps, +frames]);
}

test("the self-test gives the desktop's hash, and shows a picture", (t) => {
  pico.runUntil(5, () => frames().length === 1);
  t.diagnostic(checkSelfTest(pico.takeLog()));
  assert.match(frames()[0], /█/);
});

test("the platformer sends the desktop's frames, 30 a second, within its budget", (t) => {
  // The keys of each frame's two steps: into the crates, over them and the wall, along the see-saw and into the rope.
  /** @type {[string, number][]} */
  const route = [["none", 1], ["right", 50], ["right+up", 42], ["right", 58]];
  const keys = route.flatMap(([held, count]) => Array(count).fill(held));
  const expected = desktopScreens("platformer", keys.map((held) => `${held}:2`));

  // The self-test's was frame 1.
  const marks = keys.map((held, number) => {
    pico.hold(held);
    pico.runUntil(3, () => pico.framesBegun === number + 2);
    return { seconds: pico.seconds, cycles: pico.busyCycles };
  });
  pico.runUntil(0.04, () => frames().length === keys.length + 1);
  expected.forEach((screen, number) => assert.equal(frames()[number + 1], screen, `frame ${number}`));
  assert(new Set(expected).size > 0.9 * keys.length);

  const seconds = marks.slice(30).map((mark, number) => ({
    length: mark.seconds - marks[number].seconds,
    cyclesPerStep: Math.round((mark.cycles - marks[number].cycles) / 60),
  }));
  const worst = Math.max(...seconds.map((second) => second.cyclesPerStep));
  const mean = Math.round((marks[marks.length - 1].cycles - marks[0].cycles) / (2 * (marks.length - 1)));
  t.diagnostic(`a step with its drawing and sending: ${mean} cycles, and ${worst} over the busiest second`);
  assert(worst <= BUDGET);
  for (const { length } of seconds) assert(Math.abs(length - 1) < 1 / 60, `30 frames took ${length} s`);

  const log = pico.takeLog();
  assert(rates(log).length >= 4, log);
  for (const [steps, shown] of rates(log)) assert(Math.abs(steps - 60) <= 1 && Math.abs(shown - 30) <= 1, log);
  assert.match(log, /contacts: [1-9]\d* of \d+/);
});

test("the next button starts the planet, and then the liquid, which keeps up", () => {
  /** @param {number} seconds */
  function playNext(seconds) {
    pico.hold("next");
    pico.run(0.1);
    pico.hold("up");
    const before = frames().length;
    pico.run(seconds);
    assert(new Set(frames().slice(before)).size > 3);
    return pico.takeLog();
  }
  assert.match(playNext(0.25), /playing planet/);
  assert.match(playNext(1.1), /liquid: (59|60|61) steps/);
});

test("a display that is pulled is logged once, the app goes on, and another is taken up", () => {
  pico.hold("next");
  pico.display = undefined;
  pico.run(1.2);
  const log = pico.takeLog();
  assert.equal(log.match(/the display does not answer/g)?.length, 1, log);
  assert.match(log, /platformer: (59|60|61) steps/);
  assert.doesNotMatch(log, /the display answers/);

  pico.display = new Ssd1306();
  pico.runUntil(1.5, () => frames().length === 4);
  assert.match(pico.takeLog(), /the display answers/);
});
