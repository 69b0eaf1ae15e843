// A game with its board, its score and its helpers.

import { Advisor } from "./advisor.js";
import { Board } from "./board.js";
import { button, counted, dialog, html, set } from "./dom.js";
import { spoken, still } from "./drawing.js";
import { explain } from "./engine.js";
import { boardKeys, Input, pressed } from "./input.js";
import { celebrate } from "./motion.js";
import { hasNames, lettersOf, MoveList, stepOfKey } from "./notation.js";
import { patternFigures } from "./patterns.js";
import { stars } from "./progress.js";
import { SolidBoard } from "./solid-board.js";
import { SolidInput } from "./solid-input.js";
import { Status } from "./status.js";

/** @typedef {import("./dom.js").Child} Child */

const KEYS = [
  ["Z", "Undo"],
  ["Y", "Redo"],
  ["R", "Restart"],
  ["H", "Hint"],
  ["Esc", "Stop a search or a solution"],
];

/** @param {number} count */
export function starRow(count) {
  const label = `${count} of 3 stars`;
  return html("span", { class: "stars", role: "img", "aria-label": label }, "★".repeat(count) + "☆".repeat(3 - count));
}

/**
 * @param {Child} name
 * @param {Child} value
 */
export const figure = (name, value) => html("div", {}, html("dt", {}, name), html("dd", {}, value));

/** @param {Scene} scene */
function goalFigure(scene) {
  const { goal } = scene;
  if (!goal || scene.shape === "bead") return null;
  const label = goal.map((wanted) => (wanted ? spoken(scene, ...wanted) : "anything")).join(", ");
  const picture = () => still(scene, goal, label, "?");
  const enlarge = button("Goal", () => dialog("The goal", picture()), { class: "goal", title: "Enlarge the goal" });
  enlarge.prepend(picture());
  return enlarge;
}

export class GameView {
  #moves = html("span", { "data-moves": "" });
  #parName = html("span", {}, "Par");
  #parFigure = html("span", { "data-par": "" }, "?");
  #announcement = html("p", { class: "unseen", "aria-live": "polite" });
  /** @type {Par | undefined} */
  par;

  /**
   * @param {import("./game.js").Game} game
   * @param {Scene} scene
   * @param {object} page
   * @param {AbortSignal} page.signal Ends with the page.
   * @param {Par} [page.par] One that has no moves and is not proved is only a link's word.
   * @param {boolean} [page.waits] Whether the search for a par waits for `seekPar`.
   * @param {Child[]} [page.figures]
   * @param {Child[]} [page.actions]
   * @param {() => HTMLElement} [page.next] Makes the way on after a win.
   * @param {() => Child} [page.afterWin] Makes a question to go with a win.
   * @param {() => unknown} [page.onChange]
   */
  constructor(game, scene, page) {
    this.game = game;
    this.page = page;
    this.status = new Status(page.signal, () => this.#draw([]));
    this.board = scene.solid ? new SolidBoard(scene, scene.solid) : new Board(scene);
    this.advisor = new Advisor(game, this.board, this.status);
    if (page.par) this.#setPar(page.par);
    /** @param {import("./input.js").Choice} choice */
    this.play = (choice) => this.#act(() => game.play(choice));
    this.input = this.board instanceof Board ? new Input(this.board, this.play) : new SolidInput(this.board, this.play);
    this.moveList = hasNames(scene) ? new MoveList(scene, (played) => this.#act(() => game.go(() => played))) : null;
    if (this.moveList) this.board.element.append(this.moveList.element);
    this.buttons = {
      z: button("Undo", () => this.#act(() => game.undo())),
      y: button("Redo", () => this.#act(() => game.go((played) => played + 1))),
      r: button("Restart", () => this.#act(() => game.restart())),
      h: button("Hint", () => this.advisor.hint()),
      show: button("Show solution", () => this.advisor.showSolution()),
    };
    const { z, y, r, h, show } = this.buttons;
    const keys = button("Keys", () => this.#showKeys(), { class: "keys" });
    const showRules = () => dialog("The moves", html("div", { class: "patterns" }, ...patternFigures(scene)));
    const rules = scene.patterns.length > 0 && button("Rules", showRules);
    const step = hasNames(scene) && button("Step through", () => this.advisor.stepThrough());
    const figures = html(
      "dl",
      {},
      figure("Moves", this.#moves),
      figure(this.#parName, this.#parFigure),
      ...(page.figures ?? []),
    );
    this.element = html(
      "div",
      { class: "game" },
      html("div", { class: "score" }, figures, goalFigure(scene)),
      this.board.element,
      this.status.element,
      html("div", { class: "tools" }, z, y, r, h),
      html("div", { class: "more" }, rules, show, step, ...(page.actions ?? []), keys),
      this.#announcement,
    );
    game.onError = (error) => this.status.say("warning", explain(error));
    game.onChange = (steps, isUndone) => this.#changed(steps, isUndone);
    addEventListener("keydown", (event) => this.#key(event), { signal: page.signal });
    this.#draw([]);
    if (!page.waits) this.seekPar();
  }

  /** Only a proof takes the place of the par that a link gave. */
  seekPar() {
    if (this.par?.optimal || this.par?.moves) return;
    this.advisor.onPar = (par) => (this.par && !par.optimal ? undefined : this.#setPar(par));
    if (!this.status.isBusy && !this.game.position.solved) this.advisor.lookAhead();
  }

  /** @param {Par} par */
  #setPar(par) {
    this.par = par;
    this.#parName.textContent = par.optimal ? "Par" : "Unproved par";
    this.#parFigure.textContent = String(par.length);
    this.advisor.keepTo(par);
    if (this.element && this.game.isWon) this.#win();
  }

  /**
   * Whatever the player does ends a search or a solution.
   * @param {() => unknown} action
   */
  #act(action) {
    if (this.status.isBusy) this.#draw([]);
    action();
  }

  /**
   * @param {number[]} steps
   * @param {boolean} isUndone
   */
  async #changed(steps, isUndone) {
    const { position, history, isWon } = this.game;
    await this.page.onChange?.();
    this.#draw(steps, this.status.isBusy, isUndone);
    const name = this.board.scene.controls[steps[0]]?.name ?? "";
    this.#announcement.textContent = `${name} ${counted(position.length, "move")}. ${position.board}`.slice(0, 300);
    if (isWon && !history.shown) celebrate(this.board.element);
  }

  /**
   * @param {number[]} steps
   */
  #draw(steps, keepsStatus = false, isUndone = false) {
    const { position, history, isWon } = this.game;
    this.board.show(position, steps, isUndone);
    this.board.hint();
    this.input.reset(isWon ? [] : position.offers);
    this.moveList?.show(history);
    this.#moves.textContent = String(position.length);
    set(this.element, { "data-won": isWon, "data-board": position.board });
    const { z, y, r, h, show } = this.buttons;
    // A disabled button would drop the focus.
    /** @type {[HTMLElement, boolean][]} */
    const idle = [
      [z, !this.game.canUndo],
      [y, history.played === history.turns.length],
      [r, !history.played && !history.shown],
      [h, position.solved],
      [show, position.solved],
    ];
    for (const [element, isIdle] of idle) set(element, { "aria-disabled": isIdle });
    if (isWon) return this.#win();
    if (keepsStatus) return;
    const advice = position.solved ? "This is the goal. Mix it up, or get a new board." : this.board.scene.instructions;
    if (history.shown) this.status.say("hint", "You have seen the solution, so a win counts only after a restart.");
    else this.status.say("plain", advice);
    this.advisor.lookAhead();
  }

  #win() {
    const { position, history } = this.game;
    const moves = counted(position.length, "move");
    const again = button("Play again", () => this.game.restart());
    const next = this.page.next?.();
    this.status.newTask();
    if (history.shown) return this.status.say("shown", `That solves it in ${moves}. Now try it yourself.`, again, next);
    const over = position.length - (this.par?.length ?? position.length);
    const atPar = this.par?.optimal ? "It cannot be done in fewer." : "That is par.";
    const verdict = over > 0 ? `That is ${over} over par.` : over < 0 ? "That beats par!" : this.par && atPar;
    const earned = this.par && starRow(stars(position.length, this.par.length));
    this.status.say(
      "won",
      html("span", {}, earned, html("strong", {}, `Solved in ${moves}!`), ` ${verdict ?? ""}`),
      next,
      again,
      this.page.afterWin?.(),
    );
    next?.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { target, altKey, shiftKey } = event;
    const key = event.key.toLowerCase();
    const isCommand = event.ctrlKey || event.metaKey;
    const isTyping = target instanceof Element && target.closest("input, textarea, select");
    if (altKey || isTyping || document.querySelector("dialog") || !this.element.checkVisibility()) return;
    if (isCommand && key !== "z" && key !== "y") return;
    const step = isCommand ? undefined : stepOfKey(this.board.scene, event);
    if (step !== undefined) this.play((position) => pressed(step, position));
    else if (key === "z" || key === "y" || key === "r" || key === "h")
      this.buttons[key === "z" && shiftKey ? "y" : key].click();
    else if (key === "escape") this.#draw([]);
    else if (!this.input.key(event)) return;
    event.preventDefault();
  }

  #showKeys() {
    const { scene } = this.board;
    const rows = [...boardKeys(scene), ...KEYS.filter(([key]) => !lettersOf(scene).includes(key))].map(([key, what]) =>
      html("div", {}, html("dt", {}, html("kbd", {}, key)), html("dd", {}, what)),
    );
    dialog("Keys", html("dl", { class: "key-list" }, ...rows));
  }
}
