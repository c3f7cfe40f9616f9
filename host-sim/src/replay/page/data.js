// Reads what page.rs writes.

import { length, mix, sub } from "./math.js";

/** @typedef {import("./math.js").Vector} Vector */
/** @typedef {import("./math.js").Pose} Pose */
/** @typedef {{type: string, scenery: boolean, parts: {mesh: number, pose: Pose, sensor: boolean}[]}} Look */
/**
 * @typedef {object} Header
 * @property {string} title
 * @property {number} dimension
 * @property {number} dt
 * @property {string[]} names
 * @property {string[]} failures
 * @property {Record<"background" | "fixed" | "kinematic" | "asleep" | "sensor" | "joint" | "contact" | "tank", number>
 *   & Record<"dynamic" | "liquid", number[]>} theme
 * @property {{size: number[], cell: number, solid: number[][], radius: number} | null} tank
 * @property {Vector[]} focus
 * @property {Vector[]} sights
 * @property {Look[]} looks
 * @property {{kind: string, convex: boolean, counts: number[]}[]} meshes
 * @property {number[]} moments For each: its step, and how many bodies, contacts, joints and particles it has.
 */
/**
 * @typedef {{kind: string, convex: boolean, center: Vector, radius: number}
 *   & Record<"points" | "normals", Float32Array> & Record<"triangles" | "lines", Uint32Array>} Mesh
 * @typedef {{number: number, look: Look, asleep: boolean, mass: number, pose: Pose, velocity: Vector, spin: Vector}} Body
 * @typedef {{bodies: number[], anchors: Vector[], type: string, position: number, force: number}} Joint
 * @typedef {{bodies: number[], point: Vector, normal: Vector}} Contact
 * @typedef {{step: number, bodies: Body[], joints: Joint[], contacts: Contact[], particles: Float32Array}} Moment
 */

const WORDS = { body: 17, joint: 11, particle: 3, contact: 8 };
const JOINT_TYPES = ["fixed", "revolute", "prismatic", "distance", "spherical"];

/** @type {(mesh: {points: Float32Array}, index: number) => Vector} */
export const pointOf = ({ points }, index) => [points[3 * index], points[3 * index + 1], points[3 * index + 2]];
/** @type {(mesh: Mesh, start: number) => Vector[]} */
export const triangleOf = (mesh, start) => [0, 1, 2].map((k) => pointOf(mesh, mesh.triangles[start + k]));

/** @param {Float32Array} points */
function sphereAround(points) {
  const [min, max] = [pointOf({ points }, 0), pointOf({ points }, 0)];
  points.forEach((x, k) => {
    min[k % 3] = Math.min(min[k % 3], x);
    max[k % 3] = Math.max(max[k % 3], x);
  });
  return { center: mix(min, max, 0.5), radius: length(sub(max, min)) / 2 };
}

export class Replay {
  /** @param {string} header JSON. @param {string} packed Base64. */
  static async load(header, packed) {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length).map((_, k) => text.charCodeAt(k));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Replay(JSON.parse(header), await new Response(stream).arrayBuffer());
  }

  /** @param {Header} header @param {ArrayBuffer} buffer */
  constructor(header, buffer) {
    const [words, numbers] = [new Uint32Array(buffer), new Float32Array(buffer)];
    let end = 0;
    /** @type {(count: number) => [number, number]} */
    const next = (count) => [end, (end += count)];
    this.header = header;
    /** @type {Mesh[]} */
    this.meshes = header.meshes.map(({ kind, convex, counts }) => {
      const [points, normals] = counts.slice(0, 2).map((count) => numbers.subarray(...next(3 * count)));
      const [triangles, lines] = [3 * counts[2], 2 * counts[3]].map((count) => words.subarray(...next(count)));
      return { kind, convex, points, normals, triangles, lines, ...sphereAround(points) };
    });

    let before = [0, 0];
    this.records = Array.from({ length: header.moments.length / 5 }, (_, index) => {
      const [step, bodies, contacts, joints, particles] = header.moments.slice(5 * index, 5 * index + 5);
      const sizes = [WORDS.body * bodies, WORDS.joint * joints, WORDS.particle * particles, WORDS.contact * contacts];
      const [start, stop] = next(sizes.reduce((a, b) => a + b));
      for (let k = 0; k < Math.min(stop - start, before[1] - before[0]); k++) words[start + k] ^= words[before[0] + k];
      before = [start, stop];
      return { step, start, sizes };
    });
    this.numbers = numbers;
    this.lastStep = this.records[this.records.length - 1].step;
  }

  /** The last moment that is not after this step. A long run has lost some. @param {number} step */
  indexAt(step) {
    let [low, high] = [0, this.records.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.records[middle].step <= step) low = middle;
      else high = middle;
    }
    return low;
  }

  /** @param {number} index @returns {Moment} */
  moment(index) {
    const { step, start, sizes } = this.records[index];
    let end = start;
    const [bodies, joints, particles, contacts] = sizes.map((size) => this.numbers.subarray(end, (end += size)));
    /** @type {(list: Float32Array, width: number) => number[][]} */
    const rows = (list, width) =>
      Array.from({ length: list.length / width }, (_, k) => [...list.subarray(k * width, (k + 1) * width)]);
    return {
      step,
      particles,
      bodies: rows(bodies, WORDS.body).map((row) => this.#body(row)),
      joints: rows(joints, WORDS.joint).map((row) => ({
        bodies: row.slice(0, 2),
        anchors: [row.slice(2, 5), row.slice(5, 8)],
        type: JOINT_TYPES[row[8]],
        position: row[9],
        force: row[10],
      })),
      contacts: rows(contacts, WORDS.contact).map((row) => ({
        bodies: row.slice(0, 2),
        point: row.slice(2, 5),
        normal: row.slice(5),
      })),
    };
  }

  /** A body in every moment that has it. @param {number} number */
  track(number) {
    return this.records.flatMap(({ step, start, sizes }) => {
      for (let at = start; at < start + sizes[0]; at += WORDS.body) {
        if (this.numbers[at] === number) return { step, body: this.#body([...this.numbers.subarray(at, at + WORDS.body)]) };
      }
      return [];
    });
  }

  /** @param {number[]} row @returns {Body} */
  #body(row) {
    const [number, look, asleep, mass] = row;
    const [pose, velocity, spin] = [row.slice(4, 11), row.slice(11, 14), row.slice(14)];
    return { number, look: this.header.looks[look], asleep: asleep === 1, mass, pose, velocity, spin };
  }
}
