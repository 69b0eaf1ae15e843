// The workshop's game, with the measures of its puzzle and its board.

import { button, fill, html } from "./dom.js";
import { ask, explain } from "./engine.js";
import { Game } from "./game.js";
import { deal, newBoardButton, shareButton } from "./game-page.js";
import { GameView } from "./game-view.js";
import { boardLink } from "./links.js";
import { censusFigure, measuresFigure } from "./measures.js";

export class Preview {
  game = html("section", { class: "preview", "aria-label": "The game" });
  census = html("div", { class: "census", "aria-live": "polite" });
  measures = html("div", { class: "measures", "aria-live": "polite" });
  /** @type {{id: number, own: string, view: GameView} | undefined} `own` is the file's own board. */
  #shown;
  #playing = new AbortController();

  /**
   * @param {AbortSignal} pageSignal
   * @param {(source: string) => void} adopt Puts another text in the editor.
   */
  constructor(pageSignal, adopt) {
    this.pageSignal = pageSignal;
    this.adopt = adopt;
  }

  /** @returns {Collected | string} */
  level() {
    if (!this.#shown?.view.par) return "Only a board with a solution can be a level. Wait for its par, or change it.";
    const { id, view } = this.#shown;
    const { length, optimal } = this.#shown.view.par;
    const title = view.board.scene.name ?? "A puzzle";
    return { id, title, source: view.game.puzzle.source, board: view.game.board, length, optimal };
  }

  /**
   * Shows the game. The board stays for as long as the file's own does, and the rules still take it.
   * @param {Definition} puzzle
   * @param {Opened} own
   * @param {AbortSignal} signal Ends when the text changes.
   */
  async show(puzzle, own, signal) {
    const last = this.#shown;
    const stays = last && (own.solved || own.board === last.own) && last.view.game.board !== own.board;
    const kept = stays ? await ask("open", { puzzle, board: last.view.game.board }).catch(() => own) : own;
    await this.#play(puzzle, kept, own.board, signal);
    fill(this.census, html("p", {}, "Counting…"));
    this.measures.ariaBusy = "true";
    return kept;
  }

  /**
   * Searches take turns, so the quickest go first.
   * @param {Definition} puzzle
   * @param {Opened} opened
   * @param {AbortSignal} signal
   */
  async study(puzzle, opened, signal) {
    if (!opened.solved) await this.#measure(puzzle, opened.board, signal);
    const census = await ask("census", { puzzle }, signal).then(censusFigure, (error) =>
      signal.aborted ? [] : [html("p", {}, explain(error))],
    );
    if (signal.aborted) return;
    fill(this.census, ...census);
    if (opened.solved) await this.#deal("medium", signal);
    else this.#shown?.view.seekPar();
  }

  /**
   * @param {Definition} puzzle
   * @param {string} board
   * @param {AbortSignal} signal
   */
  async #measure(puzzle, board, signal) {
    const measures = await ask("measure", { puzzle, board }, signal).catch(() => undefined);
    if (signal.aborted || this.#shown?.view.game.board !== board) return;
    fill(this.measures, ...(measures ? measuresFigure(measures) : [])).ariaBusy = null;
  }

  /**
   * @param {string} grade
   * @param {AbortSignal} signal
   */
  async #deal(grade, signal) {
    if (!this.#shown) return;
    const { view, own } = this.#shown;
    const { puzzle, board } = view.game;
    await view.status.busy("Finding a board…", async (task) => {
      const dealt = await deal(puzzle, board, grade, AbortSignal.any([task, signal])).catch((error) => {
        if (!signal.aborted) throw error;
      });
      if (!dealt) return view.status.cancel();
      await this.#play(puzzle, await ask("open", { puzzle, board: dealt.board }), own, task, dealt);
      await this.#measure(puzzle, dealt.board, this.#playing.signal);
    });
  }

  #discover() {
    const view = this.#shown?.view;
    return view?.status.busy("Trying other layouts for 10 seconds…", async (signal) => {
      const seed = Math.floor(Math.random() * 2 ** 32);
      this.adopt((await ask("discover", { puzzle: view.game.puzzle, seed }, signal)).source);
      view.status.cancel();
    });
  }

  /**
   * @param {Definition} puzzle
   * @param {Opened} opened
   * @param {string} own
   * @param {AbortSignal} signal
   * @param {Par} [par]
   */
  async #play(puzzle, { id, scene, board, canDiscover }, own, signal, par) {
    const same = this.#shown?.id === id ? this.#shown.view : undefined;
    const game = await Game.resume(puzzle, board, same?.game.history);
    signal.throwIfAborted();
    this.#playing.abort();
    this.#playing = new AbortController();
    const playing = AbortSignal.any([this.#playing.signal, this.pageSignal]);
    const next = () => newBoardButton((grade) => this.#deal(grade, playing));
    const discover = canDiscover && button("Find a hard layout", () => this.#discover());
    const actions = [next(), discover, shareButton(() => boardLink(puzzle, board, undefined, view.par))];
    /** @type {GameView} */
    const view = new GameView(game, scene, { signal: playing, par, waits: true, next, actions });
    this.#shown = { id, own, view };
    fill(this.game, view.element);
  }
}
