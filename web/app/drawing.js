// Boards as SVG. Neighbouring cells are UNIT apart.

import { svg } from "./dom.js";
import { stillSolid } from "./solid-drawing.js";

export const UNIT = 100;
const LETTERS = new Intl.Segmenter();

/**
 * The radius of the tray round a cell and of its socket, and the margin of the board in cells.
 * @type {Record<string, [number, number, number]>}
 */
const SIZES = { square: [60, 44, 0.66], hexagon: [58, 43, 0.74], bead: [53, 40, 0.95], peg: [76, 17, 0.82] };

/** They tell colours apart for those who cannot. */
const SYMBOLS = [
  "M0-17a17 17 0 1 0 .01 0z",
  "M0-19l20 34h-40z",
  "M-15-15h30v30h-30z",
  "M0-21l6 14 15 1-11 10 3 15-13-8-13 8 3-15-11-10 15-1z",
  "M0-21l21 21-21 21-21-21z",
  "M-6-19h12v13h13v12h-13v13h-12v-13h-13v-12h13z",
  "M0 19l20-34h-40z",
  "M-20-7h40v14h-40z",
  "M-18-18h36l-36 36h36z",
];

/**
 * @param {Point} point
 * @returns {Point}
 */
export const scaled = ([x, y]) => [x * UNIT, y * UNIT];

/** @param {Point} point */
export const placedAt = (point) => ({ transform: `translate(${scaled(point)})` });

/**
 * The shape of a cell, at the origin.
 * @param {Scene} scene
 * @param {number} radius
 * @param {string} name
 */
export function outline(scene, radius, name) {
  if (scene.shape === "square" || scene.shape === "block" || scene.stacks) {
    const [width, height] = (scene.stacks?.cell ?? [1, 1]).map((side) => 2 * radius * side);
    return svg("rect", { class: name, x: -width / 2, y: -height / 2, width, height, rx: name === "tray" ? 10 : 13 });
  }
  if (scene.shape !== "hexagon") return svg("circle", { class: name, r: radius });
  const corner = (/** @type {number} */ index) =>
    [Math.sin, Math.cos].map((part) => (1.155 * radius * part((index * Math.PI) / 3)).toFixed(1));
  return svg("polygon", { class: name, points: [0, 1, 2, 3, 4, 5].map(corner).join(" ") });
}

/**
 * @param {Kind} kind
 * @param {number} size
 * @param {Face | null} [face]
 */
function mark(kind, size, face) {
  if (kind.symbol !== null && !face) {
    return svg("path", { class: "symbol", d: SYMBOLS[kind.symbol], transform: `scale(${size / 40})` });
  }
  return writing(face?.text ?? kind.label, size, face?.isDark ? "label light" : "label");
}

/**
 * Smaller than `size` if it is long.
 * @param {string} text
 * @param {number} size
 * @param {string} name
 */
export function writing(text, size, name) {
  const letters = Array.from(LETTERS.segment(text), ({ segment }) => segment).slice(0, 12);
  const fitting = Math.min(size, (size * 2.7) / letters.length);
  return svg("text", { class: name, "font-size": fitting, y: fitting * 0.35 }, letters.join(""));
}

/**
 * A piece at the origin. A notch points the way that it is twisted.
 * @param {Scene} scene
 * @param {number} number Its kind.
 * @param {number} twist
 */
export function piece(scene, number, twist) {
  const kind = scene.kinds[number];
  const own = kind?.faces[twist];
  if (scene.shape === "peg" && !own) {
    const shine = svg("circle", { class: "shine", r: 9, cx: -9, cy: -11 });
    return svg("g", { class: "body" }, svg("circle", { class: "peg", r: 32 }), shine);
  }
  if (kind.outline) {
    const { path: d, labelAt } = kind.outline;
    const face = svg("path", { class: "fill", d, fill: kind.colour, stroke: kind.colour });
    const label = svg("g", placedAt(labelAt), mark(kind, scene.shape === "tower" ? 30 : 40, own));
    return svg("g", { class: "body" }, svg("path", { class: "rim", d }), face, label);
  }
  const isBare = own?.colour === null;
  const face = own?.path
    ? svg("path", { class: "face", d: own.path })
    : outline(scene, scene.shape === "square" ? 46 : 44, "face");
  face.setAttribute("fill", own?.colour ?? kind.colour);
  const transform = `rotate(${(360 * twist) / kind.twists})`;
  const notch =
    kind.twists > 1 && !own?.showsTwist && svg("path", { class: "notch", d: "M0-43l12 15h-24z", transform });
  return svg(
    "g",
    { class: kind.label === "#" ? "body wall" : "body" },
    !isBare && face,
    notch,
    mark(kind, isBare ? 66 : 40, own),
  );
}

/**
 * The cells that have a piece to draw. A block is drawn on its first cell.
 * @param {Scene} scene
 * @param {(number | undefined)[]} kinds By cell.
 */
export function drawnCells(scene, kinds) {
  return [...kinds.keys()].filter((cell) => {
    const kind = kinds[cell];
    return kind && (!scene.kinds[kind].outline?.isJoined || kinds.indexOf(kind) === cell);
  });
}

/**
 * Beside each vertex, in its widest gap between edges.
 * @param {Scene} scene
 * @returns {Point[]}
 */
function markPlaces(scene) {
  /** @type {number[][]} */
  const angles = scene.centres.map(() => []);
  for (const [from, to] of scene.edges.flatMap((edge) => [edge, edge.toReversed()])) {
    const [[x, y], [toX, toY]] = [scene.centres[from], scene.centres[to]];
    angles[from].push(Math.atan2(toY - y, toX - x));
  }
  return scene.centres.map(([x, y], cell) => {
    const around = angles[cell].length ? angles[cell].toSorted((a, b) => a - b) : [1];
    const gaps = around.map((angle, index) => (around[index + 1] ?? around[0] + 2 * Math.PI) - angle);
    const widest = gaps.indexOf(Math.max(...gaps));
    const angle = around[widest] + gaps[widest] / 2;
    return [x + 0.68 * Math.cos(angle), y + 0.68 * Math.sin(angle)];
  });
}

/**
 * On a graph, which bead belongs on each vertex. For other pieces without numbers, where they must end.
 * @param {Scene} scene
 */
export function goalMarks(scene) {
  const places = scene.shape === "bead" ? markPlaces(scene) : scene.centres;
  const kinds = (scene.goal ?? []).map((wanted) => wanted?.[0]);
  const marks = drawnCells(scene, kinds).map((cell) => {
    const kind = scene.kinds[kinds[cell] ?? 0];
    if (kind.outline?.isJoined)
      return svg("path", { class: "berth", d: kind.outline.path, color: kind.colour, ...placedAt(places[cell]) });
    if (scene.shape === "peg") return svg("circle", { class: "finish", r: 42, ...placedAt(places[cell]) });
    if (scene.marksTargets && kind.label !== "#") {
      const dot = svg("circle", { r: 9, fill: "currentColor" });
      return svg(
        "g",
        { class: "wanted", color: kind.colour, ...placedAt(places[cell]) },
        outline(scene, 45, "frame"),
        dot,
      );
    }
    if (scene.shape !== "bead") return null;
    return svg("g", placedAt(places[cell]), svg("circle", { class: "tag", r: 21, fill: kind.colour }), mark(kind, 25));
  });
  return svg("g", { "aria-hidden": "true" }, ...marks);
}

/**
 * The pairs of neighbouring holes. Thick lines between them smooth the edge of the board.
 * @param {Scene} scene
 */
function pegWeb({ centres }) {
  return centres.flatMap(([x, y], cell) =>
    centres.slice(0, cell).flatMap(([toX, toY], other) => (Math.hypot(toX - x, toY - y) < 1.1 ? [[cell, other]] : [])),
  );
}

/**
 * The empty board.
 * @param {Scene} scene
 */
export function ground(scene) {
  if (scene.stacks) {
    const { cell, rails, feet } = scene.stacks;
    const numbers = feet.map((foot, number) => {
      const [x, y] = scaled(scene.centres[foot]);
      return svg("text", { class: "number", x, y: y + 50 * cell[1] + 46 }, String(number));
    });
    return svg("g", { "aria-hidden": "true" }, svg("path", { class: "rails", d: rails }), ...numbers);
  }
  /** @param {() => SVGElement} shape */
  const everywhere = (shape) => scene.centres.map((centre) => svg("g", placedAt(centre), shape()));
  const line = (/** @type {number[]} */ edge) => `M${edge.map((cell) => scaled(scene.centres[cell])).join("L")}`;
  const [tray, socket] = SIZES[scene.shape] ?? SIZES.square;
  const names = scene.sets.map(([name, cell]) => {
    const [x, y] = scaled(scene.centres[cell]);
    return svg("text", { class: "set", x: x - 52, y: y - 66 }, name);
  });
  return svg(
    "g",
    { "aria-hidden": "true" },
    svg("path", { class: "edges", d: scene.edges.map(line).join("") }),
    scene.shape === "peg" && svg("path", { class: "web", d: pegWeb(scene).map(line).join("") }),
    ...everywhere(() => outline(scene, tray, "tray")),
    ...everywhere(() => outline(scene, socket, "socket")),
    ...names,
  );
}

/**
 * The box that holds a board and some more points.
 * @param {Scene} scene
 * @param {Point[]} more
 */
export function bounds(scene, more = []) {
  const usual = scene.sets.length ? 0.95 : (SIZES[scene.shape] ?? SIZES.square)[2];
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const margin = scene.stacks ? scene.stacks.cell[axis] / 2 + 0.6 * axis : usual;
    const ends = [
      ...scene.centres.flatMap((point) => [point[axis] - margin, point[axis] + margin]),
      ...more.flatMap((point) => [point[axis] - 0.45, point[axis] + 0.45]),
    ];
    return [Math.min(...ends) * UNIT, (Math.max(...ends) - Math.min(...ends)) * UNIT];
  });
  return { viewBox: `${left} ${top} ${width} ${height}`, width, height };
}

/**
 * A board to look at.
 * @param {Scene} scene
 * @param {Picture} picture
 * @param {string} [label] Without one, it is only an ornament.
 * @param {string} [blank] Stands on the cells that the picture leaves open.
 */
export function still(scene, picture, label, blank) {
  if (scene.solid) return stillSolid(scene.solid, picture, label);
  const kinds = picture.map((standing) => standing?.[0]);
  const drawn = new Set(drawnCells(scene, kinds));
  const pieces = picture.map((standing, cell) => {
    const open = !standing && blank && svg("text", { class: "open", y: 14 }, blank);
    return svg("g", placedAt(scene.centres[cell]), standing && drawn.has(cell) ? piece(scene, ...standing) : open);
  });
  const targets = scene.marksTargets && !blank && goalMarks(scene);
  const role = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  return svg("svg", { class: "picture", viewBox: bounds(scene).viewBox, ...role }, ground(scene), targets, ...pieces);
}

/** @param {Motion} motion */
export function controlGlyph(motion) {
  if (motion.kind === "turn") {
    const transform = motion.angle > 0 ? null : "scale(-1 1)";
    return svg("path", { class: "glyph", d: "M13 8A15 15 0 1 1 13-8M15-19v12h-12", transform });
  }
  const transform = "way" in motion ? `rotate(${(Math.atan2(motion.way[1], motion.way[0]) * 180) / Math.PI})` : null;
  const d = motion.kind === "flip" ? "M-15-7h29l-8-8M15 7h-29l8 8" : "M-14 0h27M2-12l12 12-12 12";
  return svg("path", { class: "glyph", d, transform });
}

/**
 * @param {Point} from
 * @param {Point} to
 */
export function arrow(from, to) {
  const [across, down] = scaled([to[0] - from[0], to[1] - from[1]]);
  const [length, angle] = [Math.hypot(across, down), (Math.atan2(down, across) * 180) / Math.PI];
  const d = `M34 0H${length - 8}m-18-18l18 18-18 18`;
  const lines = ["halo", "line"].map((name) => svg("path", { class: name, d }));
  return svg("g", { class: "arrow", transform: `translate(${scaled(from)}) rotate(${angle})` }, ...lines);
}

/**
 * Where a piece goes, and how far it turns. The arrow is bent, to pass the cells between.
 * @param {Point} from
 * @param {Point} to
 * @param {number} twist
 */
export function trip(from, to, twist) {
  const [[x, y], [toX, toY]] = [scaled(from), scaled(to)];
  const far = Math.hypot(toX - x, toY - y);
  const share = far && Math.min(0.7, 130 / far);
  const [bendX, bendY] = [(x + toX) / 2 + (toY - y) * share, (y + toY) / 2 - (toX - x) * share];
  const angle = Math.atan2(toY - bendY, toX - bendX);
  /** @type {(turn: number, back: number) => string} */
  const before = (turn, back) => `${toX - back * Math.cos(angle + turn)} ${toY - back * Math.sin(angle + turn)}`;
  const d = `M${x} ${y}Q${bendX} ${bendY} ${before(0, 26)}M${before(0.3, 46)}L${before(0, 26)}L${before(-0.3, 46)}`;
  const lines = far > 0 ? ["halo", "line"].map((name) => svg("path", { class: name, d })) : [];
  return svg(
    "g",
    { class: "arrow trip" },
    ...lines,
    twist > 0 && svg("text", { x: toX + 24, y: toY + 46 }, `+${twist}`),
  );
}

/**
 * A piece as a screen reader says it.
 * @param {Scene} scene
 * @param {number} kind 0 for none.
 * @param {number} twist
 */
export function spoken(scene, kind, twist) {
  if (!kind) return "empty";
  const name = scene.kinds[kind].faces[twist]?.name;
  if (name) return name;
  if (scene.kinds[kind].label === "#") return "wall";
  return scene.shape === "peg" ? "peg" : scene.kinds[kind].label + (twist ? `, twisted by ${twist}` : "");
}
