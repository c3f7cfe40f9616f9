// What is drawn over the world: contacts, joints, velocities, names and the selected body's path.

import { add, css, rgb } from "./math.js";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./camera.js").Camera} camera
 * @param {import("./data.js").Header} header
 * @param {import("./data.js").Moment} moment
 * @param {Record<"contacts" | "joints" | "velocities" | "names", boolean> & {selected?: number, path: number[][]}} shown
 */
export function drawMarks(context, camera, { theme, names }, moment, shown) {
  const [project, pixel] = [camera.projector(), camera.distance / camera.scale];
  /** @type {(lines: number[][][], style: string, width: number) => void} */
  const stroke = (lines, style, width) => {
    context.beginPath();
    for (const line of lines) {
      line.map(project).forEach(([x, y], k) => (k === 0 ? context.moveTo(x, y) : context.lineTo(x + 0.01, y)));
    }
    Object.assign(context, { strokeStyle: style, lineWidth: width });
    context.stroke();
  };
  /** @type {(points: number[][], style: string, width: number) => void} */
  const dots = (points, style, width) => stroke(points.map((point) => [point, point]), style, width);
  const positions = new Map(moment.bodies.map(({ number, pose }) => [number, pose]));
  const moving = moment.bodies.filter((body) => body.look.type !== "static");

  stroke([shown.path], "#ffffff60", 1.25);
  if (shown.joints) {
    const arms = moment.joints.flatMap(({ bodies, anchors }) =>
      anchors.map((anchor, end) => [anchor, positions.get(bodies[end]) ?? anchor]),
    );
    const anchors = moment.joints.map((joint) => joint.anchors);
    stroke(arms, css(rgb(theme.joint), 0.25), 1);
    stroke(anchors, css(rgb(theme.joint)), 1.5);
    dots(anchors.flat(), css(rgb(theme.joint)), 6);
    dots(anchors.flat(), css(rgb(theme.background)), 3);
  }
  const contacts = moment.contacts.filter(({ bodies }) => shown.contacts || bodies.includes(shown.selected ?? -1));
  stroke(contacts.map(({ point, normal }) => [point, add(point, normal, 14 * pixel)]), css(rgb(theme.contact)), 1.5);
  dots(contacts.map(({ point }) => point), "#fff", 7);
  dots(contacts.map(({ point }) => point), css(rgb(theme.contact)), 5);
  if (shown.velocities) {
    // Where each would be in a fifth of a second.
    const arrows = moving.map(({ pose, velocity }) => [pose, add(pose, velocity, 0.2)]);
    stroke(arrows, "#fff", 1.5);
    dots(arrows.map(([, tip]) => tip), "#fff", 4);
  }
  Object.assign(context, { textAlign: "center", fillStyle: "#fff", strokeStyle: "#000a", lineWidth: 3 });
  for (const { number, pose } of moment.bodies.filter(({ number }) => shown.names || number === shown.selected)) {
    const [[x, y], name] = [project(pose), names[number].slice(0, 40)];
    context.strokeText(name, x, y + 4);
    context.fillText(name, x, y + 4);
  }
  context.textAlign = "start";
}
