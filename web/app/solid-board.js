// A twisty puzzle that is played on, and can be looked at from any side.

import { button, fill, html, set, svg } from "./dom.js";
import { arrow, UNIT } from "./drawing.js";
import { isStill } from "./motion.js";
import { BODY_BOX, body, facing, net, projected, stickerColours, turnedView, usualView } from "./solid-drawing.js";
import { cross, middle, mixed, rotated } from "./space.js";

/** @typedef {import("./solid-drawing.js").Turning} Turning */

const TURN_MILLISECONDS = 170;

export class SolidBoard {
  picture = svg("svg", { class: "board solid", role: "img" });
  isNet = false;
  /** @type {number[]} */
  #colours = [];
  /** @type {Turning | null | undefined} */
  #hinted;
  #frame = 0;
  /** @type {Turning | undefined} The next steps are shown as a turn of all the rest, with the view going along. */
  rest;

  /**
   * @param {Scene} scene
   * @param {Solid} solid
   */
  constructor(scene, solid) {
    this.scene = scene;
    this.solid = solid;
    this.view = usualView(solid);
    this.controls = scene.controls.map(({ name, step }) =>
      html("button", { type: "button", class: "control", "data-step": step }, name),
    );
    const unfold = button(
      "Net",
      () => {
        this.isNet = !this.isNet;
        unfold.ariaPressed = String(this.isNet);
        this.draw();
      },
      { class: "quiet", "aria-pressed": "false" },
    );
    const back = button("See the back", () => this.look([0.94, -0.34, 0], Math.PI), { class: "quiet" });
    const views = !solid.isFlat && html("div", { class: "views" }, unfold, back);
    const moves = html("div", { class: "plain", role: "group", "aria-label": "Moves" }, ...this.controls);
    this.element = html("div", { class: "stage" }, this.picture, views, moves);
  }

  /**
   * Turns the view round an axis of the screen.
   * @param {Vector} axis
   * @param {number} angle
   */
  look(axis, angle) {
    const length = Math.hypot(...axis);
    if (length > 0 && !this.solid.isFlat) this.view = turnedView(this.view, mixed([axis], [1 / length]), angle);
    this.draw();
  }

  /** @param {Turning} [turning] */
  draw(turning) {
    const { solid, view } = this;
    if (this.isNet) {
      const { viewBox, element } = net(solid, this.#colours);
      return fill(set(this.picture, { viewBox }), element);
    }
    const names = solid.faces.map(({ name, centre, normal }) => {
      const [x, y] = projected(view, centre);
      return (
        !solid.isFlat && facing(view, centre, normal) > 0.15 && svg("text", { class: "face-name", x, y: y + 8 }, name)
      );
    });
    fill(set(this.picture, { viewBox: BODY_BOX }), body(solid, this.#colours, view, turning), ...names, this.#arrow());
  }

  /** Along the hinted block, where that is best seen. */
  #arrow() {
    if (!this.#hinted) return null;
    const { view, solid } = this;
    const { stickers, axis, angle } = this.#hinted;
    const [{ centre }] = stickers
      .map((sticker) => {
        const [centre, { normal }] = [
          middle(solid.stickers[sticker].corners),
          solid.faces[solid.stickers[sticker].face],
        ];
        const isOnRim = solid.isFlat || Math.hypot(...cross(normal, axis)) > 0.1;
        return { centre, score: Number(isOnRim) * (1 + facing(view, centre, normal)) - Math.hypot(...centre) / 9 };
      })
      .sort((a, b) => b.score - a.score);
    const [from, to] = [-0.6, 0.4].map((part) => projected(view, rotated(centre, axis, part * Math.sign(angle))));
    return arrow([from[0] / UNIT, from[1] / UNIT], [to[0] / UNIT, to[1] / UNIT]);
  }

  /**
   * @param {Position} position
   * @param {number[]} steps What led here, or was undone.
   * @param {boolean} isUndone
   */
  show({ pieces, board }, steps, isUndone) {
    this.#colours = stickerColours(
      this.solid,
      pieces.map((standing) => standing && [standing.kind, standing.twist]),
    );
    this.picture.ariaLabel = `The puzzle: ${board}`;
    const [rest, own] = [
      steps.length > 0 ? this.rest : undefined,
      steps.every((step) => step === steps[0]) && this.solid.turns[steps[0]],
    ];
    const turn = rest ?? (own && { ...own, angle: own.angle * steps.length * (isUndone ? -1 : 1) });
    if (rest) this.view = turnedView(this.view, mixed(this.view, rest.axis), rest.angle);
    [this.rest, this.#hinted] = [undefined, undefined];
    cancelAnimationFrame(this.#frame);
    const began = performance.now();
    const next = () => {
      const left = turn && !isStill() ? 1 - (performance.now() - began) / TURN_MILLISECONDS : 0;
      this.draw(turn && left > 0 ? { ...turn, angle: -turn.angle * left ** 2 } : undefined);
      if (left > 0) this.#frame = requestAnimationFrame(next);
    };
    next();
  }

  /** @param {Offer} [offer] The move to point out, if any. */
  hint(offer) {
    for (const [step, element] of this.controls.entries()) element.classList.toggle("hinted", step === offer?.steps[0]);
    if (offer) this.point(offer.steps[0]);
  }

  /** @param {number} [step] The move to draw an arrow for. */
  point(step) {
    this.#hinted = step === undefined ? undefined : this.solid.turns[step];
    this.draw();
  }
}
