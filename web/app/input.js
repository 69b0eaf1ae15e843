// From clicks, drags and keys to one of the moves that the engine offers.

import { carry, dropped } from "./carrying.js";
import { button } from "./dom.js";
import { UNIT } from "./drawing.js";
import { lettersOf, spell } from "./notation.js";

/** @typedef {(position: Position) => number[] | undefined} Choice Picks a move when its turn comes. */

/** @type {Record<string, Point | undefined>} */
export const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
/** How far a drag goes before it is a move, in cells. */
const DRAG = 0.3;
/** The least cosine between a gesture and the named move that it makes. */
const ALIGNED = 0.45;

/** @type {(a: Point, b: Point) => number} */
export const cosine = (a, b) => (a[0] * b[0] + a[1] * b[1]) / (Math.hypot(...a) * Math.hypot(...b) || 1);

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} score
 * @param {number} least
 */
function best(items, score, least) {
  const scores = items.map(score);
  const top = Math.max(least, ...scores);
  return items[scores.findIndex((score) => score > top - 1e-9)];
}

/**
 * The steps of a named move's button. The bandages may allow only a power of it, or none.
 * @param {number} step
 * @param {Position} position
 */
export const pressed = (step, { offers }) => offers.find(({ steps }) => steps[0] === step)?.steps;

export class Input {
  /** @type {number | undefined} */
  #selected;
  /** @type {{cell: number, x: number, y: number, pointer: number, way?: Point} | undefined} */
  #press;
  /** @type {Offer[]} Those of the board on show. */
  #offers = [];
  /** The click that ends a drag is no move of its own. */
  #hasDragged = false;

  /**
   * @param {import("./board.js").Board} board
   * @param {(choice: Choice) => void} play
   */
  constructor(board, play) {
    this.board = board;
    this.play = play;
    this.scene = board.scene;
    board.cells.forEach((element, cell) => {
      element.addEventListener("pointerdown", ({ clientX: x, clientY: y, pointerId: pointer, button }) => {
        [this.#press, this.#hasDragged] = [button === 0 ? { cell, x, y, pointer } : undefined, false];
        element.setPointerCapture(pointer);
        board.setCursor(cell);
      });
      element.addEventListener("pointermove", (event) => this.#drag(event));
      element.addEventListener("pointerup", () => this.#drop());
      element.addEventListener("lostpointercapture", () => {
        if (this.#press?.way) board.hold();
        this.#press = undefined;
      });
      element.addEventListener("click", (event) => {
        if (this.#hasDragged && event.detail > 0) return;
        play((position) => this.#tap(cell, position));
      });
    });
    board.controls.forEach((element, step) => {
      if (!element) return;
      element.addEventListener("click", () => play((position) => this.#button(step, position)));
      element.addEventListener("focus", () => element.matches(":focus-visible") && board.point(step));
      // A finger enters when it comes down, and leaves when it is lifted.
      element.addEventListener("pointerenter", () => board.point(step));
      for (const name of ["pointerleave", "blur"]) element.addEventListener(name, () => board.point());
    });
  }

  /** @type {(from: number, to: number) => Point} */
  #way = (from, to) => {
    const [[x, y], [toX, toY]] = [this.scene.centres[from], this.scene.centres[to]];
    return [toX - x, toY - y];
  };

  /** @param {Offer[]} offers Those of the board that is now on show. */
  reset(offers) {
    this.#offers = offers;
    this.select(undefined);
  }

  /**
   * @param {number | undefined} cell
   * @param {Offer[]} offers Those of that cell.
   */
  select(cell, offers = []) {
    this.#selected = cell;
    this.board.ask([]);
    this.board.hold(offers[0]?.ends?.[0]);
    this.board.mark("selected", offers[0]?.ends?.slice(0, 1) ?? []);
    this.board.mark(
      "target",
      offers.flatMap(({ ends, drops }) => (this.scene.stacks ? [ends?.[1] ?? -1] : drops)),
    );
    for (const [other, element] of this.board.cells.entries()) element.ariaPressed = other === cell ? "true" : null;
  }

  /**
   * The move that a gesture makes. Where it may mean several, the player is asked.
   * @param {Offer[]} offers
   */
  #only(offers) {
    if (offers.length < 2 || this.scene.patterns.length === 0) return offers[0]?.steps;
    /** @param {Offer} offer */
    const choose = ({ name }) => this.play((position) => position.offers.find((offer) => offer.name === name)?.steps);
    this.board.ask(offers.map((offer) => button(offer.name.split("@")[0], () => choose(offer), { title: offer.name })));
    return undefined;
  }

  /**
   * Whether a gesture points at `to`, and not at some other neighbour of `from`, to which the way may be blocked.
   * @param {[number, number]} ends
   * @param {Point} way
   */
  #isMeant([from, to], way) {
    const { edges, centres } = this.scene;
    const own = cosine(this.#way(from, to), way) + 1e-6;
    const neighbours = edges.flatMap(([a, b]) => (a === from ? [b] : b === from ? [a] : []));
    if (edges.length > 0)
      return own > ALIGNED && neighbours.every((other) => cosine(this.#way(from, other), way) < own);
    const isHex = centres.some(([, y]) => Math.abs(y - Math.round(y)) > 0.01);
    return own > Math.cos(Math.PI / (isHex ? 6 : 4));
  }

  /**
   * Those of `offers` whose direction is nearest to `way`.
   * @param {Offer[]} offers
   * @param {Point} way
   */
  #towards(offers, way) {
    const ways = offers.flatMap(({ ends }) => (ends && this.#isMeant(ends, way) ? [this.#way(...ends)] : []));
    const chosen = best(ways, (own) => cosine(own, way), ALIGNED);
    return offers.filter(({ ends }) => ends && chosen && cosine(this.#way(...ends), chosen) > 0.999);
  }

  /**
   * @param {number} step
   * @param {Position} position
   */
  #button(step, position) {
    const steps = pressed(step, position);
    if (!steps) for (const [cell] of this.scene.controls[step]?.pulls ?? []) this.board.refuse(cell);
    return steps;
  }

  /**
   * @param {number} cell
   * @param {Position} position
   */
  #refuse(cell, { pieces }) {
    const isJoined = this.scene.kinds[pieces[cell]?.kind ?? 0].outline?.isJoined;
    this.board.refuse(isJoined ? pieces.findIndex((standing) => standing?.id === pieces[cell]?.id) : cell);
  }

  /**
   * A tile with one way to go goes. Any other piece is picked up, and the next tap says where it lands.
   * @param {number} cell
   * @param {Position} position
   */
  #tap(cell, position) {
    const { controls, shape } = this.scene;
    const control = controls.find(({ on }) => on === cell);
    if (control) return this.#button(control.step, position);
    const inHand = position.offers.filter(({ grips }) => this.scene.hasPlayer || grips.includes(this.#selected ?? -1));
    const landings = inHand.filter(({ drops }) => drops.includes(cell));
    const own = inHand[0]?.grips.includes(cell)
      ? undefined
      : position.offers.filter(({ grips }) => grips.includes(cell));
    this.select(undefined);
    if (landings.length > 0 || !own) return this.#only(landings);
    if (own.length === 1 && shape !== "peg" && !this.scene.stacks) return own[0].steps;
    // A stack is turned over at the piece that is tapped.
    const flips = controls.filter(({ motion, pulls }) => motion.kind === "flip" && pulls.at(-1)?.[0] === cell);
    if (flips.length === 1) return this.#button(flips[0].step, position);
    if (own.length > 0) this.select(cell, own);
    else this.#refuse(cell, position);
    return undefined;
  }

  /**
   * @param {number} cell
   * @param {Point} way
   * @param {Position} position
   */
  #pull(cell, way, position) {
    if (this.scene.patterns.length > 0) {
      const own = position.offers.filter(({ grips }) => this.scene.hasPlayer || grips.includes(cell));
      const offers = this.#towards(own, way);
      this.select(undefined);
      if (offers.length === 0) this.#refuse(own[0]?.grips[0] ?? cell, position);
      // A piece that can go several distances is picked up, for a tap to say how far.
      if (new Set(offers.map(({ drops }) => drops[0])).size < 2 || this.scene.hasPlayer) return this.#only(offers);
      this.select(cell, offers);
      return undefined;
    }
    const isBlock = this.scene.shape === "block";
    const slides = position.offers.flatMap(({ steps, ends, grips }) =>
      ends &&
      grips.includes(cell) &&
      (!isBlock || steps.length === 1) &&
      (this.scene.stacks || this.#isMeant(ends, way))
        ? [{ steps, way: this.#way(...ends), lead: 0 }]
        : [],
    );
    // Where a line and a turning block go the same way, the line is meant.
    const named = this.scene.controls.flatMap(({ step, pulls, motion }) =>
      pulls.flatMap(([from, way]) =>
        from === cell ? [{ steps: [step], way, lead: motion.kind === "shift" ? 0.12 : 0 }] : [],
      ),
    );
    const chosen = best([...slides, ...named], (pull) => cosine(pull.way, way) + pull.lead, ALIGNED);
    this.select(undefined);
    if (!chosen) this.#refuse(cell, position);
    else if (isBlock) this.board.focus(this.#beside(cell, chosen.way));
    return chosen && named.includes(chosen) ? this.#button(chosen.steps[0], position) : chosen?.steps;
  }

  /** @param {number} cell Whether no direction says which move is meant, so that its piece is carried to its place. */
  #isLoose(cell) {
    const own = this.scene.controls.filter(({ pulls }) => pulls.some(([from]) => from === cell));
    return own.length > 0 && own.every(({ trips }) => trips.length > 0);
  }

  /**
   * @param {number} cell
   * @param {Point} way
   * @param {Position} position
   */
  #place(cell, way, position) {
    const runs = dropped(this.scene, cell, way).filter(([step]) => pressed(step, position)?.length === 1);
    if (runs.length === 1) return runs[0];
    this.board.hold();
    if (runs.length === 0) this.board.refuse(cell);
    this.board.ask(runs.map((run) => button(spell(this.scene, run), () => this.play(() => run))));
    return undefined;
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const press = this.#press;
    if (press?.pointer !== event.pointerId) return;
    const pixels = UNIT * (this.board.picture.getScreenCTM()?.a ?? 1);
    /** @type {Point} */
    const way = [(event.clientX - press.x) / pixels, (event.clientY - press.y) / pixels];
    const isCarried = this.scene.shape === "block" || this.scene.stacks;
    if (!press.way && Math.hypot(...way) < Math.max(isCarried ? 0 : DRAG, 10 / pixels)) return;
    // A finger that slips on a cell's own button still presses it.
    if (this.scene.controls.some(({ on }) => on === press.cell)) return;
    this.#hasDragged = true;
    if (this.#isLoose(press.cell)) {
      const [x, y] = this.scene.centres[press.cell];
      press.way = way;
      return this.board.hold(press.cell, [x + way[0], y + way[1]]);
    }
    const own = isCarried ? this.#offers.filter(({ grips }) => grips.includes(press.cell)) : [];
    if (own.length === 0) {
      this.#press = undefined;
      return this.play((position) => this.#pull(press.cell, way, position));
    }
    if (!press.way) this.select(undefined);
    press.way = way;
    this.board.hold(own[0].ends?.[0], carry(this.scene, own, press.cell, way).point);
  }

  #drop() {
    const { cell, way } = this.#press ?? {};
    if (!way || cell === undefined) return;
    this.#press = undefined;
    this.play((position) => {
      if (this.#isLoose(cell)) return this.#place(cell, way, position);
      const own = position.offers.filter(({ grips }) => grips.includes(cell));
      const steps = own.length > 0 ? carry(this.scene, own, cell, way).offer?.steps : undefined;
      if (!steps) this.board.hold();
      return steps;
    });
  }

  /**
   * The nearest cell that lies that way.
   * @param {number} from
   * @param {Point} way
   */
  #beside(from, way) {
    const cells = [...this.scene.centres.keys()].filter((cell) => cosine(this.#way(from, cell), way) > 0.05);
    /** @param {number} cell */
    const closeness = (cell) => cosine(this.#way(from, cell), way) / Math.hypot(...this.#way(from, cell));
    return best(cells, closeness, 0) ?? from;
  }

  /**
   * Whether the key was one for the board.
   * @param {KeyboardEvent} event
   */
  key({ key, shiftKey, target }) {
    const { board, scene, play } = this;
    const cursorNow = () => board.cells.findIndex((cell) => cell.tabIndex === 0);
    const cursor = cursorNow();
    const way = ARROWS[key];
    if (way && scene.arrowsSlide && !shiftKey) {
      const isThatWay = (/** @type {Offer} */ { steps, ends }) =>
        steps.length === 1 && ends && cosine(this.#way(...ends), way) > 0.9;
      play((position) => this.#only(position.offers.filter(isThatWay)));
    } else if (way && shiftKey && !scene.arrowsSlide) {
      board.focus(cursor);
      // The cursor follows a block, so after quick keys it is further on when this move's turn comes.
      play((position) => this.#pull(scene.shape === "block" ? cursorNow() : cursor, way, position));
    } else if (way) {
      board.focus(target === board.cells[cursor] ? this.#beside(cursor, way) : cursor);
    } else if ((key === "Enter" || key === " ") && target instanceof SVGElement && board.picture.contains(target)) {
      target.dispatchEvent(new MouseEvent("click"));
    } else if (/^[1-9]$/.test(key) && scene.controls.length > 0) {
      play((position) => this.#button(Number(key) - 1, position));
    } else if (/^\d$/.test(key) && scene.stacks) {
      const foot = scene.stacks.feet[Number(key)];
      if (foot !== undefined) play((position) => this.#tap(foot, position));
    } else if (/^[1-9]$/.test(key)) {
      play((position) => {
        const cell = position.pieces.findIndex((standing) => standing && scene.kinds[standing.kind].label === key);
        return cell < 0 ? undefined : this.#tap(cell, position);
      });
    } else {
      return false;
    }
    return true;
  }
}

/**
 * The keys for a board, and what each does.
 * @param {Scene} scene
 */
export function boardKeys(scene) {
  const cursor = "Go from cell to cell";
  const letters = lettersOf(scene).length
    ? [[lettersOf(scene).join(" "), "Make that move; with Shift, backwards"]]
    : [];
  if (scene.solid) return [...letters, ["Arrows", "Look round the puzzle"]];
  if (scene.hasPlayer) return [["Arrows", "Move"]];
  if (scene.arrowsSlide)
    return [
      ["Arrows", "Slide a tile"],
      ["Shift+arrows", cursor],
      ["Enter", "Slide this tile"],
    ];
  if (scene.stacks)
    return [
      ["0 to 9", "Pick the stack with that number"],
      ["Arrows", cursor],
      ["Enter", "Pick this stack"],
    ];
  if (scene.controls.some(({ on }) => on !== null))
    return [
      ["Arrows", cursor],
      ["Enter", "Press this cell"],
    ];
  const digits = scene.controls.slice(0, 9).map(({ name }, step) => [String(step + 1), name]);
  const tap = scene.controls.length ? [] : [["Enter", "Pick a piece, or a place for it"]];
  const labels =
    scene.shape === "bead" || scene.shape === "hexagon" ? [["1 to 9", "Move the piece with that number"]] : [];
  return [...letters, ["Arrows", cursor], ["Shift+arrows", "Move this piece"], ...tap, ...labels, ...digits];
}
