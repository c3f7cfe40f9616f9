// The controls, and the clock that plays the run.

import { Camera, steer } from "./camera.js";
import { Replay } from "./data.js";
import { drawFlat, drawSketch, freshContext } from "./flat.js";
import { element, Inspector, withText } from "./inspector.js";
import { drawMarks } from "./marks.js";
import { clamp } from "./math.js";
import { Solid } from "./solid.js";
import { arrange, pick } from "./stage.js";

/** @param {string} id */
const part = (id) => element(id, HTMLElement);
/** @param {string} id */
const isOn = (id) => element(id, HTMLInputElement).checked;

const replay = await Replay.load(part("header").textContent ?? "", part("words").textContent ?? "");
const { header } = replay;
const [flat, scrub] = [element("flat", HTMLCanvasElement), element("scrub", HTMLInputElement)];
const camera = new Camera(header);
const inspector = new Inspector(replay, seek);
const gl = camera.is3d ? element("solid", HTMLCanvasElement).getContext("webgl2", { alpha: false }) : null;
const solid = gl && new Solid(gl);

/** In steps, with a fraction while it plays. */
let time = 0;
let isPlaying = false;
/** When the clock was last read, in milliseconds. */
let tick = 0;
let isDrawDue = false;
/** @type {import("./stage.js").Item[]} */
let items = [];

function redraw() {
  if (!isDrawDue) requestAnimationFrame(advance);
  isDrawDue = true;
}

function advance() {
  isDrawDue = false;
  if (isPlaying) {
    const seconds = Math.min(performance.now() - tick, 250) / 1000;
    time = Math.min(time + (seconds * Number(element("speed", HTMLSelectElement).value)) / header.dt, replay.lastStep);
    play(time < replay.lastStep);
  }
  draw(replay.moment(replay.indexAt(time)));
}

/** @param {import("./data.js").Moment} moment */
function draw(moment) {
  const [{ selected, track }, context] = [inspector, freshContext(flat)];
  const followed = isOn("follow") && moment.bodies.find(({ number }) => number === selected);
  if (followed) camera.target = followed.pose.slice(0, 3);
  measure();
  items = arrange(replay, moment.bodies, camera, { selected, seeThrough: isOn("glass") });
  if (solid) solid.draw(camera, header, items);
  else if (camera.is3d) drawSketch(context, camera, items);
  else drawFlat(context, camera, header, items, moment.particles);
  const [contacts, joints, velocities, names] = ["contacts", "joints", "velocities", "names"].map(isOn);
  const path = track.map(({ body }) => body.pose);
  drawMarks(context, camera, header, moment, { contacts, joints, velocities, names, selected, path });
  inspector.show(moment);
  report(moment);
}

/** @param {import("./data.js").Moment} moment */
function report({ step, bodies, contacts, joints, particles }) {
  /** @type {[number, string, string][]} */
  const counts = [
    [bodies.length, "body", "bodies"],
    [bodies.filter((body) => body.asleep).length, "asleep", "asleep"],
    [contacts.length, "contact", "contacts"],
    [joints.length, "joint", "joints"],
    [particles.length / 3, "particle", "particles"],
  ];
  const words = counts.filter(([count]) => count > 0).map(([count, one, many]) => `${count} ${count > 1 ? many : one}`);
  part("counts").textContent = [`${header.dimension}D`, ...words].join(" · ");
  part("clock").textContent = `step ${step} / ${replay.lastStep} · ${(step * header.dt).toFixed(2)} s`;
  scrub.value = String(step);
}

function measure() {
  camera.size = [flat.clientWidth || 1, flat.clientHeight || 1];
}

/** @param {boolean} on */
function play(on) {
  [isPlaying, tick] = [on, performance.now()];
  const label = on ? "Pause" : "Play";
  if (part("play").textContent !== label) part("play").textContent = label;
  if (on && time >= replay.lastStep) time = 0;
  redraw();
}

/** @param {number} step */
function seek(step) {
  time = clamp(step, 0, replay.lastStep);
  play(false);
}

/** @param {number} count */
function stepBy(count) {
  seek(replay.records[clamp(replay.indexAt(time) + count, 0, replay.records.length - 1)].step);
}

/** @param {number | undefined} number */
function select(number) {
  inspector.select(number);
  redraw();
}

function fit() {
  measure();
  camera.fit();
  redraw();
}

/** @type {Record<string, (stride: number) => void>} */
const KEYS = {
  " ": () => play(!isPlaying),
  ArrowLeft: (stride) => stepBy(-stride),
  ArrowRight: (stride) => stepBy(stride),
  Home: () => seek(0),
  End: () => seek(replay.lastStep),
  Escape: () => select(undefined),
  f: fit,
};

document.onkeydown = (event) => {
  const action = KEYS[event.key];
  // Someone who moves through the controls by keyboard presses them with the space bar.
  const isTaken = event.key === " " && document.activeElement?.matches("button, [type=checkbox]");
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event.shiftKey ? 10 : 1);
};
document.onclick = ({ detail, target }) => {
  if (detail > 0 && target instanceof HTMLElement && !target.closest("select")) {
    setTimeout(() => document.activeElement instanceof HTMLElement && document.activeElement.blur());
  }
};
document.onchange = window.onresize = redraw;
part("play").onclick = () => play(!isPlaying);
part("back").onclick = () => stepBy(-1);
part("forward").onclick = () => stepBy(1);
part("close").onclick = () => select(undefined);
part("fit").onclick = fit;
scrub.oninput = () => seek(scrub.valueAsNumber);
scrub.max = String(replay.lastStep);
steer(camera, flat, { moved: redraw, clicked: (pixel) => select(pick(items, camera, pixel)?.number) });

document.title = `${header.title} · Mote`;
part("title").textContent = header.title;
part("failures").append(...header.failures.slice(0, 100).map((failure) => withText("li", failure)));
part("hint").textContent = [
  camera.is3d ? "Drag to orbit · shift-drag to pan" : "Drag to pan",
  "scroll to zoom · click a body",
  ...(replay.records.length <= replay.lastStep ? [`a long run: ${replay.records.length} of its steps are kept`] : []),
  ...(camera.is3d && !solid ? ["without WebGL, shapes may overlap wrongly"] : []),
].join(" · ");
fit();
play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
