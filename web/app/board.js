// The board that is played on: its pieces, its cells and its controls.

import { fill, html, set, svg } from "./dom.js";
import {
  arrow,
  bounds,
  controlGlyph,
  drawnCells,
  goalMarks,
  ground,
  outline,
  piece,
  placedAt,
  spoken,
  trip,
} from "./drawing.js";
import { shake, translation, travel } from "./motion.js";

/** On a large screen, a small board should not be huge. */
const MOST_ZOOM = 1.25;

export class Board {
  /**
   * By the cell that each piece started from.
   * @type {Map<number, {element: SVGGElement, cell: number, point: Point, look: string}>}
   */
  #pieces = new Map();
  #layer = svg("g", { "aria-hidden": "true" });
  #arrows = svg("g", { "aria-hidden": "true" });
  #trips = svg("g", { "aria-hidden": "true" });

  #choices = html("div", { class: "plain choices", role: "group", "aria-label": "Which move?" });

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.cells = scene.centres.map((centre, cell) => {
      const attributes = { class: "cell", "data-cell": cell, role: "button", tabindex: cell ? -1 : 0 };
      return svg("g", { ...attributes, ...placedAt(centre) }, outline(scene, 50, "reach"), outline(scene, 46, "ring"));
    });
    this.controls = scene.controls.map(({ at, on, name, motion, small, step }) => {
      const attributes = { class: "control", "data-step": step };
      if (on !== null) return null;
      if (!at) return html("button", { type: "button", ...attributes }, name);
      const transform = placedAt(at).transform + (small ? " scale(.58)" : "");
      const disc = [svg("circle", { class: "reach", r: small ? 35 : 42 }), svg("circle", { class: "disc", r: 33 })];
      const role = { role: "button", tabindex: 0, "aria-label": name };
      return svg("g", { ...attributes, ...role, transform }, svg("title", {}, name), ...disc, controlGlyph(motion));
    });
    const drawn = this.controls.filter((control) => control instanceof SVGElement);
    const plain = this.controls.filter((control) => control instanceof HTMLElement);
    const { viewBox, width, height } = bounds(
      scene,
      scene.controls.flatMap(({ at }) => (at ? [at] : [])),
    );
    this.picture = svg("svg", { class: `board ${scene.shape}`, viewBox, role: "group", "aria-label": "The board" });
    const layers =
      scene.shape === "block" || scene.marksTargets ? [goalMarks(scene), this.#layer] : [this.#layer, goalMarks(scene)];
    fill(this.picture, ground(scene), ...layers, ...this.cells, ...drawn, this.#arrows, this.#trips);
    this.picture.style.maxWidth = `min(${width * MOST_ZOOM}px, var(--board-height) * ${width / height})`;
    const buttons = plain.length > 0 && html("div", { class: "plain", role: "group", "aria-label": "Moves" }, ...plain);
    this.element = html("div", { class: "stage" }, this.picture, buttons, this.#choices);
  }

  /**
   * @param {Position} position
   * @param {number[]} steps What led here, or was undone.
   */
  show(position, steps) {
    const { scene } = this;
    const motion = scene.shape === "peg" || scene.stacks ? "leap" : scene.controls[steps[0]]?.motion;
    const kinds = position.pieces.map((standing) => standing?.kind);
    const drawn = new Set(drawnCells(scene, kinds));
    const present = new Set(position.pieces.map((standing) => standing?.id));
    const movable = new Set(position.offers.flatMap((offer) => offer.grips));
    for (const [id, { element }] of this.#pieces) element.classList.toggle("gone", !present.has(id));
    position.pieces.forEach((standing, cell) => {
      set(this.cells[cell], { "aria-label": this.#describe(cell, standing, movable.has(cell)) });
      this.cells[cell].classList.toggle("movable", movable.has(cell) || scene.controls.length > 0);
      if (!standing || !drawn.has(cell)) return;
      const known = this.#pieces.get(standing.id);
      const element = known?.element ?? this.#layer.appendChild(svg("g", { class: "piece" }));
      const look = `${standing.kind} ${standing.twist}`;
      if (known?.look !== look) fill(element, piece(scene, standing.kind, standing.twist));
      element.classList.toggle("home", standing.home);
      element.style.transform = translation(scene.centres[cell]);
      if (known && known.cell !== cell) {
        if (motion === "leap") this.#layer.append(element);
        travel(element, known.point, scene.centres[cell], steps.length ? motion : undefined);
      }
      this.#pieces.set(standing.id, { element, cell, point: scene.centres[cell], look });
    });
  }

  /**
   * @param {number} cell
   * @param {Standing | null} standing
   * @param {boolean} canMove
   */
  #describe(cell, standing, canMove) {
    const { scene } = this;
    const wanted = scene.goal?.[cell];
    const goal = standing?.home ? "in place" : wanted?.[0] && `wants ${spoken(scene, ...wanted)}`;
    const what = spoken(scene, standing?.kind ?? 0, standing?.twist ?? 0);
    return [`Cell ${cell}: ${what}`, goal, canMove && "can move"].filter(Boolean).join(", ");
  }

  /**
   * Gives these cells a class, and takes it from the others.
   * @param {string} name
   * @param {number[]} cells
   */
  mark(name, cells) {
    const chosen = new Set(cells);
    for (const [cell, element] of this.cells.entries()) element.classList.toggle(name, chosen.has(cell));
  }

  /** @param {number} [step] The named move whose pieces to show, and where they go. */
  point(step) {
    const { centres, controls } = this.scene;
    const { pulls = [], trips = [] } = step === undefined ? {} : controls[step];
    this.mark(
      "previewed",
      pulls.map(([cell]) => cell),
    );
    fill(this.#trips, ...trips.map(([from, to, twist]) => trip(centres[from], centres[to], twist)));
  }

  /** @param {Offer} [offer] The move to point out, if any. */
  hint(offer) {
    const { centres, controls } = this.scene;
    const control = offer && controls[offer.steps[0]];
    for (const [step, element] of this.controls.entries()) element?.classList.toggle("hinted", step === control?.step);
    const own = typeof control?.on === "number" ? [control.on] : undefined;
    const grips = this.scene.stacks ? offer?.ends?.slice(0, 1) : offer?.grips;
    this.mark("hinted", own ?? control?.pulls.map(([cell]) => cell) ?? grips ?? []);
    fill(
      this.#arrows,
      offer?.ends && offer.ends[0] !== offer.ends[1] && arrow(centres[offer.ends[0]], centres[offer.ends[1]]),
    );
  }

  /**
   * Shows the piece that is drawn on a cell as picked up, and no other.
   * @param {number} [cell]
   * @param {Point} [point] Where it is being carried.
   */
  hold(cell, point) {
    for (const held of this.#pieces.values()) {
      const isHeld = held.cell === cell;
      held.element.classList.toggle("held", isHeld);
      held.point = (isHeld && point) || this.scene.centres[held.cell];
      held.element.style.transform = translation(held.point);
      if (isHeld && held.element.nextSibling) this.#layer.append(held.element);
    }
  }

  /** @param {HTMLElement[]} buttons For the moves that a gesture may have meant. */
  ask(buttons) {
    fill(this.#choices, ...buttons);
    buttons[0]?.focus({ preventScroll: true });
  }

  /** @param {number} cell */
  refuse(cell) {
    for (const { element, cell: at } of this.#pieces.values()) {
      if (at === cell && element.firstElementChild) shake(element.firstElementChild);
    }
  }

  /** @param {number} cell The one that keys act on, and that Tab reaches. */
  setCursor(cell) {
    for (const [other, element] of this.cells.entries()) set(element, { tabindex: other === cell ? 0 : -1 });
  }

  /** @param {number} cell */
  focus(cell) {
    this.setCursor(cell);
    this.cells[cell].focus({ preventScroll: true });
  }
}
