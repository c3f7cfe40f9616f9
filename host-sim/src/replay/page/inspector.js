// The selected body's numbers, and a plot of one of them over the run.

import { freshContext } from "./flat.js";
import { angleOf, length } from "./math.js";

/** @typedef {import("./data.js").Body} Body */

/** @template {HTMLElement} T @param {string} id @param {new () => T} type */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw Error(`the page lacks #${id}`);
  return found;
}

/** @type {(tag: string, text: string) => HTMLElement} */
export const withText = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/** @param {number} x */
const figure = (x) => (Math.abs(x) >= 1e6 ? x.toExponential(3) : (Math.abs(x) < 5e-4 ? 0 : x).toFixed(3));

const CURVES = ["#ff8a5b", "#9bd770", "#5aa9f0", "#e8e2d0"];

/** @type {Record<string, (body: Body, is3d: boolean) => number[]>} */
const QUANTITIES = {
  position: ({ pose }, is3d) => pose.slice(0, is3d ? 3 : 2),
  rotation: ({ pose }, is3d) => (is3d ? pose.slice(3) : [angleOf(pose)]),
  velocity: ({ velocity }, is3d) => velocity.slice(0, is3d ? 3 : 2),
  speed: ({ velocity }) => [length(velocity)],
  spin: ({ spin }, is3d) => spin.slice(is3d ? 0 : 2),
};

export class Inspector {
  /** @type {number | undefined} */
  selected;
  /** @type {{step: number, body: Body}[]} */
  track = [];
  #quantity = element("quantity", HTMLSelectElement);
  #plot = element("plot", HTMLCanvasElement);

  /** @param {import("./data.js").Replay} replay @param {(step: number) => void} seek */
  constructor(replay, seek) {
    this.replay = replay;
    this.is3d = replay.header.dimension === 3;
    this.#quantity.append(...Object.keys(QUANTITIES).map((name) => new Option(name)));
    this.#plot.onpointerdown = this.#plot.onpointermove = (event) => {
      if (event.buttons === 1) seek(Math.round((event.offsetX / this.#plot.clientWidth) * replay.lastStep));
    };
  }

  /** @param {number | undefined} number */
  select(number) {
    this.selected = number;
    const track = number === undefined ? [] : this.replay.track(number);
    // More points than this would only slow each frame down.
    const stride = Math.ceil(track.length / 4000);
    this.track = track.filter((_, k) => k % stride === 0 || k === track.length - 1);
    element("inspector", HTMLElement).hidden = number === undefined;
  }

  /** @param {import("./data.js").Moment} moment */
  show({ step, bodies, contacts, joints }) {
    const [{ selected }, { header, meshes }] = [this, this.replay];
    if (selected === undefined) return;
    const body = bodies.find(({ number }) => number === selected);
    /** @param {{bodies: number[]}} link */
    const isOwn = (link) => link.bodies.includes(selected);
    /** @param {{bodies: number[]}} link */
    const other = (link) => header.names[link.bodies[0] + link.bodies[1] - selected];
    const kinds = new Set(body?.look.parts.map((part) => meshes[part.mesh].kind + (part.sensor ? " (sensor)" : "")));
    const state = body?.look.type === "static" ? "" : body?.asleep ? ", asleep" : ", awake";
    const rows = body
      ? [
          ...Object.entries(QUANTITIES).map(([name, read]) => [name, read(body, this.is3d).map(figure).join(", ")]),
          ["mass", body.mass > 0 ? String(Number(body.mass.toPrecision(5))) : "–"],
          ["touches", [...new Set(contacts.filter(isOwn).map(other))].join(", ") || "nothing"],
          ...joints.filter(isOwn).map((it) => [it.type, `${other(it)}: at ${figure(it.position)}, force ${figure(it.force)}`]),
        ]
      : [];
    element("name", HTMLElement).textContent = header.names[selected];
    element("kind", HTMLElement).textContent = body
      ? `${body.look.type} ${[...kinds].join(" + ")}${state}`
      : "not in the world at this step";
    element("numbers", HTMLElement).replaceChildren(...rows.flatMap(([name, text]) => [withText("dt", name), withText("dd", text)]));
    this.#draw(step);
  }

  /** @param {number} now */
  #draw(now) {
    const [context, { clientWidth: width, clientHeight: height }] = [freshContext(this.#plot), this.#plot];
    const values = this.track.map(({ body }) => QUANTITIES[this.#quantity.value](body, this.is3d));
    const [least, most] = [Math.min(...values.flat()), Math.max(...values.flat())];
    const x = (/** @type {number} */ step) => (step / (this.replay.lastStep || 1)) * (width - 1);
    const y = (/** @type {number} */ value) => height / 2 - ((value - (least + most) / 2) / Math.max(most - least, 1e-3)) * (height - 40);
    context.fillStyle = "#ffffff30";
    context.fillRect(0, y(0), width, 1);
    context.lineWidth = 1.5;
    values[0].forEach((_, axis, { length: count }) => {
      context.beginPath();
      this.track.forEach(({ step }, k) => context.lineTo(x(step), y(values[k][axis])));
      context.strokeStyle = context.fillStyle = CURVES[axis];
      context.stroke();
      if (count > 1) context.fillText("xyzw"[axis], width - 14 * (count - axis), 14);
    });
    context.fillStyle = "#93a0bb";
    context.fillText(figure(most), 6, 14);
    context.fillText(figure(least), 6, height - 6);
    context.fillStyle = "#fff";
    context.fillRect(x(now), 0, 1, height);
  }
}
