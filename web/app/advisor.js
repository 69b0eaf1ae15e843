// What takes a search: hints, the solution, a missing par, and the warning that a game is lost.

import { button, counted, html } from "./dom.js";
import { spoken } from "./drawing.js";
import { ask } from "./engine.js";
import { runs, spell } from "./notation.js";

/** Nobody asked, so a search that ends without an answer is no news. */
const ignore = () => {};

const WAYS = ["right", "down", "left", "up"];

/**
 * A button beside the board has an arrow and no name, so a hint says what it does.
 * @param {Control} control
 */
function instruction({ name, at, on, motion }) {
  if (on !== null) return "Tap the marked cell";
  if (!at) return `Play “${name}”`;
  if (motion.kind === "turn") return `Turn the marked pieces ${motion.angle > 0 ? "clockwise" : "anticlockwise"}`;
  if (motion.kind !== "shift") return "Turn the marked pieces over";
  return `Shift the marked pieces ${WAYS.at(Math.round((2 * Math.atan2(motion.way[1], motion.way[0])) / Math.PI))}`;
}

export class Advisor {
  /**
   * The solutions so far, each with the steps that led to its first board. Where none is proved shortest, keeping to
   * them stops hints from going round in circles, and lets them reach par.
   * @type {{before: number[], solution: Solution}[]}
   */
  #known = [];
  /** @type {number[] | undefined} Steps after which the game is lost. */
  #lost;
  /** @type {((par: Par) => void) | undefined} Is given while the par is still to be found. */
  onPar;
  #isSeekingPar = false;

  /**
   * @param {import("./game.js").Game} game
   * @param {import("./board.js").Board | import("./solid-board.js").SolidBoard} board
   * @param {import("./status.js").Status} status
   */
  constructor(game, board, status) {
    this.game = game;
    this.board = board;
    this.status = status;
  }

  /**
   * The steps played since these, if the game began with them.
   * @param {number[]} before
   */
  #since(before) {
    const { steps } = this.game.played();
    return before.every((step, index) => steps[index] === step) ? steps.slice(before.length) : undefined;
  }

  /** @param {Par} [par] Hints follow its moves, if it has any. */
  keepTo(par) {
    if (!par?.moves?.length) return;
    this.#known.push({ before: [], solution: { ...par, moves: par.moves, outcome: "solved", reason: null } });
  }

  /** What is left of the first solution that the player has kept to. */
  #rest() {
    for (const { before, solution } of this.#known) {
      const [since, steps] = [this.#since(before), solution.moves.flatMap(({ steps }) => steps)];
      let [done, played] = [0, 0];
      while (since && played < since.length && solution.moves[done]) played += solution.moves[done++].steps.length;
      if (since?.length === played && since.every((step, index) => steps[index] === step))
        return { ...solution, moves: solution.moves.slice(done) };
    }
    return undefined;
  }

  /** @param {Solution} solution Of the board as it starts. */
  #offerPar({ outcome, length, optimal, moves, reason }) {
    if (outcome === "unsolvable") this.#warn([], reason);
    if (length) this.onPar?.({ length, optimal, moves });
    this.onPar = undefined;
  }

  async #seekPar() {
    if (!this.onPar || this.#isSeekingPar) return;
    this.#isSeekingPar = true;
    const start = { ...this.game.played(), steps: [] };
    await ask("solve", start, this.status.inBackground()).then((solution) => this.#offerPar(solution), ignore);
    this.#isSeekingPar = false;
  }

  /** Searches in the background, and speaks only if the game is lost. */
  async lookAhead() {
    const [played, signal] = [this.game.played(), this.status.newTask()];
    if (this.#lost && this.#since(this.#lost)) return this.#warn(this.#lost);
    this.#seekPar();
    if (!this.board.scene.canBeLost || played.steps.length === 0 || this.#rest()) return;
    await ask("check", played, signal).then(({ solvable }) => solvable === false && this.#warn(played.steps), ignore);
  }

  /**
   * @param {number[]} steps Those after which the game is lost.
   * @param {string | null} [reason]
   */
  #warn(steps, reason) {
    const { game, status } = this;
    this.#lost = steps;
    if (steps.length === 0) return status.say("warning", `This board has no solution${reason ? `: ${reason}` : ""}.`);
    /** @param {AbortSignal} signal */
    const takeBack = async (signal) => {
      let played = steps.length - 1;
      const isLost = async () =>
        (await ask("check", game.played({ ...game.history, played }), signal)).solvable === false;
      while (played > 0 && (await isLost())) played--;
      status.say("plain", "");
      await game.go(() => played);
    };
    const back = button("Take back the mistake", () => status.busy("Looking for the mistake…", takeBack));
    status.say(
      "warning",
      `${game.position.offers.length ? "" : "No move is left. "}This game can no longer be won.`,
      back,
    );
  }

  /** @param {(solution: Solution, signal: AbortSignal) => unknown} use */
  async #search(use) {
    const { game, status } = this;
    if (game.position.solved) return;
    // Busy from the start, so that a move made while earlier ones are still under way ends this search too.
    await status.busy("Thinking…", async (signal) => {
      await game.settled();
      signal.throwIfAborted();
      if (game.position.solved) return status.cancel();
      const played = game.played();
      const rest = this.#rest();
      const solution = rest ?? (await ask("solve", played, signal));
      const cause = this.board.scene.canBeLost ? played.steps : [];
      if (solution.outcome === "unsolvable") return this.#warn(cause, solution.reason);
      if (solution.outcome === "stopped")
        return status.say("warning", "No solution was found in time. There may be one.");
      if (!rest) this.#known.push({ before: played.steps, solution });
      // This search has taken the place of the one for the par.
      if (played.steps.length === 0) this.#offerPar(solution);
      await use(solution, signal);
    });
  }

  hint() {
    const { game, board } = this;
    return this.#search(async ({ moves, optimal }, signal) => {
      const [played, [{ name, ends, steps }]] = [game.played(), moves];
      const end = await ask("position", {
        ...played,
        steps: [...played.steps, ...moves.flatMap(({ steps }) => steps)],
      });
      signal.throwIfAborted();
      const label = ends && spoken(board.scene, game.position.pieces[ends[0]]?.kind ?? 0, 0);
      const rule = board.scene.patterns.length > 1 ? `, “${name.split("@")[0]}”` : "";
      const isMarked = board.scene.stacks || board.scene.patterns.length > 0;
      const slide = isMarked ? `Make the marked move${rule}` : `Slide ${label === "?" ? "the marked piece" : label}`;
      const times = steps.length > 1 ? ` for ${steps.length} steps` : "";
      const play = () => instruction(board.scene.controls[steps[0]]) + times;
      const what = board.scene.shape === "peg" ? "Make the marked jump" : ends ? slide : play();
      const where = ends && html("span", { class: "unseen" }, ` from cell ${ends[0]} to cell ${ends[1]}`);
      const rest = `. You can finish with a total of ${counted(end.length, "move")}${optimal ? "" : ", perhaps fewer"}.`;
      board.hint(moves[0]);
      this.status.say("hint", html("span", {}, what, where, rest));
    });
  }

  stepThrough() {
    return this.#search(async ({ moves }) => {
      const steps = moves.flatMap(({ steps }) => steps);
      await this.game.lineUp(runs(steps));
      this.status.say("hint", `${spell(this.board.scene, steps)}. Redo makes each move, and Undo takes it back.`);
    });
  }

  showSolution() {
    return this.#search(({ moves }) => {
      const pause = Math.max(60, Math.min(550, 25000 / moves.length));
      /** @param {AbortSignal} signal */
      const perform = async (signal) => {
        for (const { steps } of moves) {
          signal.throwIfAborted();
          await this.game.play(() => steps, true);
          await new Promise((resolve) => setTimeout(resolve, pause));
        }
      };
      return this.status.busy("Showing the solution…", perform, "Stop");
    });
  }
}
