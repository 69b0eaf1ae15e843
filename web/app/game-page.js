// The page of one board: a level of a pack, or a board from a link.

import { button, copyable, dialog, html } from "./dom.js";
import { ask, EngineError } from "./engine.js";
import { enterButton } from "./entering.js";
import { GREEDY, levelChips, levelName } from "./gallery.js";
import { Game } from "./game.js";
import { figure, GameView } from "./game-view.js";
import { boardLink, entries, levelLink, packLink, readBoardLink, workshopLink } from "./links.js";
import { hasNames } from "./notation.js";
import { changes, isSameGame, progress, record, visit } from "./progress.js";
import { consentQuestion } from "./settings.js";

const GRADES = { easy: "Easy", medium: "Medium", hard: "Hard", hardest: "Hardest" };

/** The pars of the boards that were dealt, by their links. These come with their moves, which no link has. */
const dealtPars = /** @type {Map<string, Par>} */ (new Map());

/**
 * @param {Definition} puzzle
 * @param {string} board One with the pieces to deal.
 * @param {string} grade
 * @param {AbortSignal} signal
 */
export function deal(puzzle, board, grade, signal) {
  return ask("deal", { puzzle, board, grade, seed: Math.floor(Math.random() * 2 ** 32) }, signal);
}

/** @param {(grade: string) => unknown} choose */
export function newBoardButton(choose) {
  return button("New board", () => {
    const choices = Object.entries(GRADES).map(([grade, name]) =>
      button(name, () => {
        opened.close();
        choose(grade);
      }),
    );
    const opened = dialog("A new board", html("div", { class: "row grades" }, ...choices));
  });
}

/** @param {() => string} link */
export function shareButton(link) {
  return button("Share", () => {
    const address = new URL(link(), location.href);
    const isLocal = ["127.0.0.1", "localhost"].includes(address.hostname);
    const remark = isLocal ? " It works on this computer; a published site's links work anywhere." : "";
    const text = html("p", {}, `This link opens the board as it starts.${remark}`);
    dialog("Share this board", text, copyable("The link", address.href));
  });
}

/**
 * @param {Site} site
 * @param {{puzzle: Definition, board: string, link: string, par?: Par, pack?: Pack, shown?: ShownPuzzle, level?: Level}} what
 * @param {AbortSignal} signal
 */
async function gamePage(site, { puzzle, board, link, par, pack, shown, level }, signal) {
  const { id, scene } = await ask("open", { puzzle, board });
  const game = await Game.resume(puzzle, board, progress.games[id]);
  signal.throwIfAborted();
  const name = scene.name ?? pack?.name ?? "A puzzle";
  const title = shown && level ? levelName(shown, level) : "A board of your own";
  const chips = html("div", { class: shown?.group ? null : "roomy" }, shown && levelChips(shown, level));
  const best = html("span", {}, String(progress.solved[id] ?? "–"));

  /** @param {string} grade */
  const dealAnother = (grade) =>
    view.status.busy("Finding a board…", async (signal) => {
      const dealt = await deal(puzzle, board, grade, signal);
      const next = boardLink(puzzle, dealt.board, shown, dealt);
      dealtPars.set(next, dealt);
      if (next === link) await game.restart();
      else location.hash = next;
    });
  const newBoard = () => newBoardButton(dealAnother);
  const onward = () => {
    const all = entries(pack ? [pack] : []);
    // The variations of a grouped puzzle are extras, so the way on is the next puzzle.
    const later = all.slice(all.findIndex((entry) => entry.level.id === level?.id) + 1);
    const next = later.find((entry) => !shown?.group || entry.shown !== shown);
    const href = next ? levelLink(next.level) : pack && packLink(site, pack);
    return html("a", { class: "button primary", href }, next ? "Next level" : "All levels");
  };
  const explained = button("Without thinking ahead", () => dialog("Without thinking ahead", html("p", {}, GREEDY)), {
    class: "term",
  });
  const greedy = shown?.greedyMean && level && figure(explained, Math.round(shown.greedyMean).toLocaleString("en"));
  /** @type {Unfinished | undefined} The game as it last came from another tab. */
  let followed;
  /** @type {GameView} */
  const view = new GameView(game, scene, {
    signal,
    par: level?.length ? { moves: [], ...level } : (dealtPars.get(link) ?? par),
    figures: [figure("Your best", best), greedy || null],
    actions: [
      newBoard(),
      hasNames(scene) && enterButton(puzzle, scene, (own) => location.assign(boardLink(puzzle, own, shown))),
      shareButton(() => (level ? link : boardLink(puzzle, board, shown, view.par))),
      html("a", { class: "button", href: workshopLink(puzzle.source) }, "Edit"),
    ],
    next: level ? onward : newBoard,
    afterWin: consentQuestion,
    onChange: async () => {
      // Another tab may have moved on since, and must not get its own game back a move short.
      if (game.history !== followed) await record(id, game.history, game.position);
      best.textContent = String(progress.solved[id] ?? "–");
      if (shown && game.isWon) chips.replaceChildren(levelChips(shown, level));
    },
  });
  visit(link);
  const further = () => {
    followed = isSameGame(progress.games[id], game.history) ? undefined : progress.games[id];
    return followed;
  };
  changes.addEventListener("change", () => game.follow(further), { signal });
  const back = html(
    "a",
    { class: "back", href: pack ? packLink(site, pack) : "#/" },
    `‹ ${pack && site.packs.length > 1 ? pack.name : "All levels"}`,
  );
  const heading = html("div", {}, back, html("h1", {}, name, " ", html("small", {}, title)));
  return { title: `${name}: ${title}`, nodes: [html("header", { class: "heading" }, heading, chips), view.element] };
}

const missing = () =>
  new EngineError({ message: "this site has no such puzzle", help: "check that the link is whole" });

/**
 * @param {Site} site
 * @param {number} id
 * @param {AbortSignal} signal
 */
export function levelPage(site, id, signal) {
  const entry = entries(site.packs).find(({ level }) => level.id === id);
  if (!entry) throw missing();
  const { board, goal } = entry.level;
  return gamePage(
    site,
    { ...entry, puzzle: { source: entry.shown.source, goal }, board, link: levelLink(entry.level) },
    signal,
  );
}

/**
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export function boardPage(site, query, signal) {
  const what = readBoardLink(site, query);
  if (!what) throw missing();
  return gamePage(site, { ...what, link: boardLink(what.puzzle, what.board, what.shown, what.par) }, signal);
}
