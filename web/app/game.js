// A game's history. The engine says what it comes to.

import { ask } from "./engine.js";

export class Game {
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Unfinished[]} The games that were restarted. Undo goes back to them. */
  #abandoned = [];

  /**
   * @param {Definition} puzzle
   * @param {string} board
   * @param {Unfinished} history
   * @param {Position} position
   */
  constructor(puzzle, board, history, position) {
    this.puzzle = puzzle;
    this.board = board;
    this.history = history;
    this.position = position;
    /** @type {(steps: number[], isUndone: boolean) => unknown} Gets the steps that were made or undone. */
    this.onChange = () => {};
    /** @type {(error: unknown) => void} */
    this.onError = () => {};
  }

  /**
   * A saved history that does not fit the board is not used.
   * @param {Definition} puzzle
   * @param {string} board
   * @param {Unfinished} [saved]
   */
  static async resume(puzzle, board, saved) {
    /** @param {Unfinished} history */
    const open = async (history) => {
      const steps = history.turns.slice(0, history.played).flat();
      return new Game(puzzle, board, history, await ask("position", { puzzle, board, steps }));
    };
    const afresh = () => open({ turns: [], played: 0, shown: false });
    return saved ? open(saved).catch(afresh) : afresh();
  }

  /**
   * The game so far, as the engine takes it.
   * @returns {Played}
   */
  played({ turns, played } = this.history) {
    return { puzzle: this.puzzle, board: this.board, steps: turns.slice(0, played).flat() };
  }

  get isWon() {
    return this.position.solved && this.history.played > 0;
  }

  /**
   * Changes take turns, so that each starts from the board that the last one left.
   * @param {(history: Unfinished) => Unfinished | undefined} change
   */
  #change(change) {
    const run = async () => {
      const [before, after] = [this.history, change(this.history)];
      if (!after) return;
      this.position = await ask("position", this.played(after));
      this.history = after;
      const one = { 1: after.turns[before.played], "-1": before.turns[after.played] }[after.played - before.played];
      await this.onChange(one ?? [], after.played < before.played);
    };
    this.#queue = this.#queue.then(run).catch(this.onError);
    return this.#queue;
  }

  /** Resolves when every change so far is made. */
  settled() {
    return this.#queue;
  }

  /**
   * @param {import("./input.js").Choice} choice
   * @param {boolean} isShown Whether the engine plays it.
   */
  play(choice, isShown = false) {
    return this.#change(({ turns, played, shown }) => {
      const steps = this.isWon ? undefined : choice(this.position);
      return steps && { turns: [...turns.slice(0, played), steps], played: played + 1, shown: shown || isShown };
    });
  }

  /** @param {number[][]} solution Its moves wait to be redone, one by one. */
  lineUp(solution) {
    return this.#change(({ turns, played }) => ({
      turns: [...turns.slice(0, played), ...solution],
      played,
      shown: true,
    }));
  }

  /** @param {(played: number) => number} where */
  go(where) {
    return this.#change((history) => {
      const played = where(history.played);
      return played >= 0 && played <= history.turns.length ? { ...history, played } : undefined;
    });
  }

  get canUndo() {
    return this.history.played > 0 || this.#abandoned.length > 0;
  }

  undo() {
    return this.#change((history) =>
      history.played ? { ...history, played: history.played - 1 } : this.#abandoned.pop(),
    );
  }

  /** The player's own moves can still be redone, also after a reload. */
  restart() {
    return this.#change((history) => {
      if (!history.played && !history.shown) return undefined;
      this.#abandoned.push(history);
      return { turns: history.shown ? [] : history.turns, played: 0, shown: false };
    });
  }

  /** @param {() => Unfinished | undefined} find Gives the game as another tab has played it on, if one has. */
  follow(find) {
    return this.#change(find);
  }
}
