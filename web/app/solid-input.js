// From drags and keys on a twisty puzzle to its moves, or to another view of it.

import { ARROWS, cosine, pressed } from "./input.js";
import { projected } from "./solid-drawing.js";
import { dot, middle, rotated } from "./space.js";

/** @typedef {import("./solid-drawing.js").Turning & {steps: number[], isRest: boolean}} Layer */

/** How far a drag goes before it is a move, in pixels. */
const DRAG = 14;
const RADIANS_PER_PIXEL = 0.011;

/**
 * What a drag may turn: each block that a move turns, and the rest of the puzzle beside one block or between two.
 * @param {Solid} solid
 * @returns {Layer[]}
 */
function layers({ turns, stickers }) {
  const blocks = turns.flatMap((turn, step) => (turn ? [{ ...turn, steps: [step], isRest: false }] : []));
  /** @param {Layer[]} some They turn the same way. */
  const restOf = (...some) => ({
    axis: some[0].axis,
    angle: -some[0].angle,
    steps: some.flatMap(({ steps }) => steps),
    stickers: [...stickers.keys()].filter((sticker) => some.every((block) => !block.stickers.includes(sticker))),
    isRest: true,
  });
  const pairs = blocks.flatMap((first) =>
    blocks.flatMap((second) => {
      const isOpposite = dot(first.axis, second.axis) < -0.99 && Math.abs(first.angle + second.angle) < 0.05;
      return isOpposite && first.steps[0] < second.steps[0] ? [restOf(first, second)] : [];
    }),
  );
  return [
    ...blocks,
    ...[...blocks.map((block) => restOf(block)), ...pairs].filter(
      (rest) => 2 * rest.stickers.length <= stickers.length,
    ),
  ];
}

export class SolidInput {
  /** @type {{sticker: number | undefined, x: number, y: number} | undefined} */
  #press;

  /**
   * @param {import("./solid-board.js").SolidBoard} board
   * @param {(choice: import("./input.js").Choice) => void} play
   */
  constructor(board, play) {
    this.board = board;
    this.play = play;
    this.layers = layers(board.solid);
    board.picture.addEventListener("pointerdown", ({ target, clientX: x, clientY: y, pointerId, button }) => {
      const sticker = target instanceof SVGElement ? target.dataset.sticker : undefined;
      this.#press = button === 0 && !board.isNet ? { sticker: sticker ? Number(sticker) : undefined, x, y } : undefined;
      board.picture.setPointerCapture(pointerId);
    });
    board.picture.addEventListener("pointermove", (event) => this.#drag(event));
    board.picture.addEventListener("lostpointercapture", () => {
      this.#press = undefined;
    });
    board.controls.forEach((element, step) => {
      element.addEventListener("click", () => play((position) => pressed(step, position)));
      element.addEventListener("pointerenter", () => board.point(step));
      element.addEventListener("pointerleave", () => board.point());
    });
  }

  /** @param {Offer[]} _ Nothing is ever in hand here. */
  reset(_) {}

  /** @param {PointerEvent} event */
  #drag({ clientX: x, clientY: y }) {
    const press = this.#press;
    if (!press) return;
    const [across, down] = [x - press.x, y - press.y];
    if (press.sticker === undefined) {
      this.#press = { ...press, x, y };
      this.board.look([down, across, 0], Math.hypot(across, down) * RADIANS_PER_PIXEL);
    } else if (Math.hypot(across, down) > DRAG) {
      this.#press = undefined;
      const layer = this.#pulled(press.sticker, [across, down]);
      if (!layer) return;
      this.play((position) => {
        const runs = layer.steps.map((step) => pressed(step, position));
        if (runs.includes(undefined)) return undefined;
        this.board.rest = layer.isRest ? layer : undefined;
        return runs.flatMap((run) => run ?? []);
      });
    }
  }

  /**
   * Of the layers that take a sticker most nearly that way, the smallest.
   * @param {number} sticker
   * @param {Point} way
   */
  #pulled(sticker, way) {
    const { view, solid } = this.board;
    const [centre, { normal }] = [middle(solid.stickers[sticker].corners), solid.faces[solid.stickers[sticker].face]];
    const [x, y] = projected(view, centre);
    /** @param {Layer} layer */
    const score = ({ axis, angle, stickers, isRest }) => {
      // The sticker stays on its face as it starts to move, as far as a player can tell.
      const moved = rotated(centre, axis, 0.01 * Math.sign(angle));
      const rise = dot(moved, normal) - dot(centre, normal);
      const [toX, toY] = projected(view, [
        moved[0] - rise * normal[0],
        moved[1] - rise * normal[1],
        moved[2] - rise * normal[2],
      ]);
      const isOwnFace = !solid.isFlat && Math.abs(dot(axis, normal)) > 0.99;
      return cosine([toX - x, toY - y], way) - (isOwnFace ? 0.5 : 0) - (stickers.length + Number(isRest)) * 1e-4;
    };
    const [best] = this.layers.filter(({ stickers }) => stickers.includes(sticker)).sort((a, b) => score(b) - score(a));
    return best && score(best) > 0.3 ? best : undefined;
  }

  /**
   * Whether the key was one for the board.
   * @param {KeyboardEvent} event
   */
  key({ key }) {
    const way = ARROWS[key];
    if (way) this.board.look([way[1], way[0], 0], Math.PI / 6);
    return Boolean(way);
  }
}
