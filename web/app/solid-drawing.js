// Twisty puzzles as SVG: as a body that is seen from some side, or as a net.

import { svg } from "./dom.js";
import { dot, middle, mixed, rotated } from "./space.js";

/** @typedef {Vector[]} View Where the puzzle's three axes point on the screen. */
/** @typedef {{stickers: number[], axis: Vector, angle: number}} Turning */

/** The radius of a body on the screen, and how far from it the eye is. */
const RADIUS = 250;
const EYE = 7;
export const BODY_BOX = `${-RADIUS - 8} ${-RADIUS - 8} ${2 * RADIUS + 16} ${2 * RADIUS + 16}`;

/** @type {(view: View, axis: Vector, angle: number) => View} */
export const turnedView = (view, axis, angle) => view.map((own) => rotated(own, axis, angle));

/**
 * From the front, a little to the right and above.
 * @param {Solid} solid
 */
export function usualView({ isFlat, faces }) {
  /** @type {View} */
  const front = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  // A body with few faces must be turned further for a second one to show.
  return isFlat ? front : turnedView(turnedView(front, front[1], faces.length < 6 ? -0.85 : -0.55), front[0], 0.5);
}

/** @type {(view: View, point: Vector) => Point} */
export function projected(view, point) {
  const [x, y, z] = mixed(view, point);
  return [(x * RADIUS * EYE) / (EYE - z), (-y * RADIUS * EYE) / (EYE - z)];
}

/** @type {(view: View, point: Vector, normal: Vector) => number} Above 0 if that side of a plane is seen. */
export const facing = (view, point, normal) => mixed(view, normal)[2] - dot(point, normal) / EYE;

/**
 * The colour of each sticker, as its number in the palette.
 * @param {Solid} solid
 * @param {Picture} picture
 */
export function stickerColours({ stickers, faces, sides }, picture) {
  return stickers.map(({ face, place }) => {
    if (!place) return faces[face].shows;
    const [cell, side, twists] = place;
    const [kind, twist] = picture[cell] ?? [0, 0];
    return (kind ? sides[kind]?.[side < twists ? (side + twists - twist) % twists : side] : undefined) ?? faces.length;
  });
}

/** @type {(sticker: number, points: Point[], fill: string) => SVGElement} */
const polygon = (sticker, points, fill) =>
  svg("polygon", {
    class: "sticker",
    "data-sticker": sticker,
    fill,
    points: points
      .flat()
      .map((part) => part.toFixed(1))
      .join(" "),
  });

/** @param {Solid} solid The lines between stickers are thinner where those are small. */
const lineWidth = ({ stickers }) => Math.min(7, 44 / Math.sqrt(stickers.length));

/**
 * @param {Solid} solid
 * @param {number[]} colours
 * @param {View} view
 * @param {Turning} [turning] A block that is part of the way round.
 */
export function body(solid, colours, view, turning) {
  const lifted = new Set(turning?.stickers);
  const seen = solid.stickers.flatMap(({ face, corners }, sticker) => {
    /** @param {Vector} point */
    const now = (point) => (turning && lifted.has(sticker) ? rotated(point, turning.axis, turning.angle) : point);
    const centre = now(middle(corners));
    const isFront = facing(view, centre, now(solid.faces[face].normal)) > 0;
    // In the middle of a turn, the backs of the far stickers stand for the inside.
    if (!isFront && !turning) return [];
    const points = corners.map((corner) => projected(view, now(corner)));
    const element = polygon(sticker, points, isFront ? solid.palette[colours[sticker]] : "#15171e");
    return [{ element, depth: mixed(view, centre)[2] + (isFront ? 9 : 0) }];
  });
  return svg(
    "g",
    { "stroke-width": lineWidth(solid) },
    ...seen.sort((a, b) => a.depth - b.depth).map(({ element }) => element),
  );
}

/**
 * @param {Solid} solid
 * @param {number[]} colours
 */
export function net(solid, colours) {
  const scale = (3 * RADIUS) / Math.max(...solid.netSize);
  const stickers = solid.stickers.map(({ net }, sticker) =>
    polygon(
      sticker,
      net.map(([x, y]) => [x * scale, y * scale]),
      solid.palette[colours[sticker]],
    ),
  );
  const viewBox = `-4 -4 ${solid.netSize.map((side) => Math.ceil(side * scale + 8)).join(" ")}`;
  return { viewBox, scale, element: svg("g", { "stroke-width": lineWidth(solid) / 2 }, ...stickers) };
}

/**
 * A board to look at: all of it if it has a label, and else only its front.
 * @param {Solid} solid
 * @param {Picture} picture
 * @param {string} [label]
 */
export function stillSolid(solid, picture, label) {
  const colours = stickerColours(solid, picture);
  const { viewBox, element } = label
    ? net(solid, colours)
    : { viewBox: BODY_BOX, element: body(solid, colours, usualView(solid)) };
  return svg(
    "svg",
    { class: "picture", viewBox, ...(label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" }) },
    element,
  );
}
