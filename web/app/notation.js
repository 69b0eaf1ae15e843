// Named moves as their players write and type them.

import { button, fill, html } from "./dom.js";

/** A longer game is listed only round the present move. */
const MOST_LISTED = 40;

/** @param {Scene} scene Whether its moves go by their names, and not by the cells that are tapped. */
export const hasNames = ({ controls }) => controls.some(({ on }) => on === null);

/**
 * Like `R2 U'`.
 * @param {Scene} scene
 * @param {number[]} steps
 */
export function spell({ controls }, steps) {
  return runs(steps)
    .map((run) => {
      const { name } = controls[run[0]];
      return run.length > 1
        ? name.replace(/(\d?)('?)$/, (_, digit, prime) => `${digit}${digit && "^"}${run.length}${prime}`)
        : name;
    })
    .join(" ");
}

/** @param {number[]} steps Those that repeat the one before go together with it. */
export function runs(steps) {
  /** @type {number[][]} */
  const all = [];
  for (const step of steps) {
    if (all.at(-1)?.[0] === step) all.at(-1)?.push(step);
    else all.push([step]);
  }
  return all;
}

/**
 * The step whose name is this key, and with Shift its inverse. A capital wins over a small letter.
 * @param {Scene} scene
 * @param {KeyboardEvent} event
 */
export function stepOfKey({ controls }, { key, shiftKey }) {
  /** @param {string} wanted */
  const find = (wanted) => controls.find(({ name }) => name === wanted);
  const own = /^\p{L}$/u.test(key) ? (find(key.toUpperCase()) ?? find(key.toLowerCase())) : undefined;
  return ((shiftKey && find(`${own?.name}'`)) || own)?.step;
}

/** @param {Scene} scene */
export const lettersOf = ({ controls }) => [
  ...new Set(controls.flatMap(({ name }) => (/^\p{L}$/u.test(name) ? [name.toUpperCase()] : []))),
];

/** The moves of a game, with the last one marked. A click on one goes there. */
export class MoveList {
  element = html("div", { class: "move-list", role: "group", "aria-label": "The moves so far" });

  /**
   * @param {Scene} scene
   * @param {(played: number) => unknown} go
   */
  constructor(scene, go) {
    this.scene = scene;
    this.go = go;
  }

  /** @param {Unfinished} history */
  show({ turns, played }) {
    const first = Math.max(0, Math.min(played - MOST_LISTED / 2, turns.length - MOST_LISTED));
    const moves = turns.slice(first, first + MOST_LISTED).map((steps, index) => {
      const [number, name] = [first + index + 1, spell(this.scene, steps)];
      const state = {
        "aria-label": `Go to move ${number}, ${name}`,
        "aria-current": number === played,
        class: number > played && "ahead",
      };
      return button(name, () => this.go(number), { ...state, tabindex: -1 });
    });
    fill(this.element, ...moves);
    const last = moves[played - first - 1];
    this.element.scrollLeft = last ? last.offsetLeft - this.element.clientWidth / 2 : 0;
  }
}
