// Vectors, poses and colours, as plain arrays.

/** @typedef {number[]} Vector x, y and z; or red, green and blue, from 0 to 255. */
/** @typedef {number[]} Pose A position, then a quaternion. */

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
/** @type {(a: Vector, b: Vector) => Vector} */
export const sub = (a, b) => add(a, b, -1);
/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const mix = (a, b, share) => add(a, sub(b, a), share);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector) => number} */
export const length = (a) => Math.sqrt(dot(a, a));
/** @type {(a: Vector) => Vector} */
export const unit = (a) => a.map((x) => x / length(a));
/** @type {(x: number, least: number, most: number) => number} */
export const clamp = (x, least, most) => Math.min(Math.max(x, least), most);

/** @type {(pose: Pose, v: Vector, sense: number) => Vector} */
function turn(pose, v, sense) {
  const axis = [sense * pose[3], sense * pose[4], sense * pose[5]];
  return add(v, cross(axis, add(cross(axis, v), v, pose[6])), 2);
}

/** @type {(pose: Pose, point: Vector) => Vector} */
export const toWorld = (pose, point) => add(pose, turn(pose, point, 1));
/** @type {(pose: Pose, point: Vector) => Vector} */
export const toLocal = (pose, point) => turn(pose, sub(point, pose), -1);
/** @type {(pose: Pose) => number} */
export const angleOf = (pose) => 2 * Math.atan2(pose[5], pose[6]);

/** @type {(outer: Pose, inner: Pose) => Pose} */
export function compose(outer, inner) {
  const [a, b] = [outer.slice(3), inner.slice(3)];
  return [...toWorld(outer, inner), ...add(add(cross(a, b), b, a[3]), a, b[3]), a[3] * b[3] - dot(a, b)];
}

/**
 * At what share of `along` a line from `start` passes through a triangle; Infinity if it does not.
 * @type {(start: Vector, along: Vector, corners: Vector[]) => number}
 */
export function pierce(start, along, corners) {
  const [a, b, c] = corners.map((corner) => sub(corner, start));
  const [u, v, w] = [dot(cross(a, b), along), dot(cross(b, c), along), dot(cross(c, a), along)];
  const share = dot(a, cross(b, c)) / (u + v + w);
  return (Math.min(u, v, w) >= 0 || Math.max(u, v, w) <= 0) && share >= 0 ? share : Infinity;
}

/** @type {(start: Vector, along: Vector, point: Vector) => number} How far `point` is from a segment. */
export const missBy = (start, along, point) =>
  length(sub(add(start, along, clamp(dot(sub(point, start), along) / dot(along, along) || 0, 0, 1)), point));

export const WHITE = [255, 255, 255];
/** @type {(hex: number) => Vector} */
export const rgb = (hex) => [hex >> 16, (hex >> 8) & 255, hex & 255];
/** @type {(color: Vector, opacity?: number) => string} */
export const css = (color, opacity = 1) => `rgba(${color.map(Math.round).join()},${opacity})`;
