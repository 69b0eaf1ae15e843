// What the player has done. It is only kept in the browser after they agree, and then as a save code.

import { ask, explain } from "./engine.js";

/** Several sites may share a host, and each keeps its own. */
const KEY = `movespace ${location.pathname.replace(/index\.html$/, "")}`;
/** Where a code that could not be read is put when the player starts afresh. It may be a later version's. */
const SET_ASIDE = `${KEY} unread`;
/** A longer address holds a whole puzzle, and would swell the code. */
const LONGEST_LAST = 300;

/** @returns {Progress} */
const empty = () => ({ theme: "auto", still: false, last: "", solved: {}, games: {} });

export let progress = empty();
/** @type {"unasked" | "given" | "refused" | "unreadable"} */
export let consent = "unasked";
/** Why progress is not being kept, though the player agreed. */
export let trouble = "";
/** Tells of changes to the consent, the trouble, and progress that came from elsewhere. */
export const changes = new EventTarget();

/** What was stored when this page last looked. It tells this page's changes from another tab's. */
let seen = { code: /** @type {string | null} */ (null), progress: empty() };
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

function announce() {
  document.documentElement.dataset.theme = progress.theme;
  document.documentElement.classList.toggle("still", progress.still);
  changes.dispatchEvent(new Event("change"));
}

function stored() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

/** @type {(a?: Unfinished, b?: Unfinished) => boolean} */
export const isSameGame = (a, b) =>
  a?.played === b?.played && a?.shown === b?.shown && a?.turns.join(" ") === b?.turns.join(" ");

/**
 * What only one side has changed since `base` is taken from it. Of two changed games, the longer stays.
 * @param {Progress} base
 * @param {Progress} mine
 * @param {Progress} theirs
 * @returns {Progress}
 */
function merged(base, mine, theirs) {
  const { solved, games } = structuredClone(theirs);
  for (const id of Object.keys(mine.solved).map(Number)) solved[id] = Math.min(mine.solved[id], solved[id] ?? Infinity);
  for (const id of Object.keys({ ...base.games, ...mine.games }).map(Number)) {
    const [before, own, other] = [base.games[id], mine.games[id], games[id]];
    if (isSameGame(own, before) || (!isSameGame(other, before) && other?.played > (own?.played ?? 0))) continue;
    if (own) games[id] = own;
    else delete games[id];
  }
  /** @type {<Key extends keyof Progress>(key: Key) => Progress[Key]} */
  const pick = (key) => (mine[key] === base[key] ? theirs : mine)[key];
  return { theme: pick("theme"), still: pick("still"), last: pick("last"), solved, games };
}

/** @param {string | null} code What another tab, or an earlier visit, has stored. */
async function takeIn(code) {
  const theirs = code === null ? empty() : await ask("restore", { code, progress: empty() });
  progress = code === null ? empty() : merged(seen.progress, progress, theirs);
  [seen, consent] = [{ code, progress: theirs }, code === null ? "unasked" : "given"];
}

/** Takes in what is stored, and stores the whole. */
async function exchange() {
  const [before, code] = [`${consent} ${trouble}`, stored()];
  const isNews = code !== seen.code;
  try {
    if (isNews) await takeIn(code);
    const copy = structuredClone(progress);
    const own = consent === "given" ? await currentCode() : code;
    if (stored() !== code) sync();
    else if (own !== null && own !== code && consent === "given") {
      localStorage.setItem(KEY, own);
      seen = { code: own, progress: copy };
    }
    trouble = "";
  } catch (error) {
    if (code !== seen.code) consent = "unreadable";
    const what = code !== seen.code ? "could not be read, and is left untouched" : "could not be saved";
    const why = error instanceof DOMException ? "The browser's storage is full or switched off." : explain(error);
    trouble = `Your progress ${what}. ${why}`;
  }
  if (isNews || before !== `${consent} ${trouble}`) announce();
}

export function sync() {
  queue = queue.then(exchange);
  return queue;
}

addEventListener("storage", ({ key }) => (key === KEY || key === null) && sync());
// A page that comes back from the browser's cache has missed those.
addEventListener("pageshow", ({ persisted }) => persisted && sync());

export async function currentCode() {
  return (await ask("save", { progress })).code;
}

/** @param {boolean} agrees */
export async function answer(agrees) {
  if (consent === "unreadable") {
    localStorage.setItem(SET_ASIDE, stored() ?? "");
    localStorage.removeItem(KEY);
    seen = { code: null, progress: empty() };
  }
  consent = agrees ? "given" : "refused";
  await sync();
  announce();
}

export function forget() {
  if (stored() !== null) for (const key of [KEY, SET_ASIDE]) localStorage.removeItem(key);
  [progress, consent, trouble, seen] = [empty(), "unasked", "", { code: null, progress: empty() }];
  announce();
}

/**
 * Adds what a code holds. A damaged one fails before anything changes.
 * @param {string} code
 */
export async function restore(code) {
  progress = await ask("restore", { code, progress });
  await sync();
  announce();
}

/** @param {Partial<Progress>} settings */
export function adjust(settings) {
  Object.assign(progress, settings);
  announce();
  sync();
}

/** @param {string} link */
export function visit(link) {
  if (link.length > LONGEST_LAST) return;
  progress.last = link.slice(1);
  sync();
}

/**
 * @param {number} id
 * @param {Unfinished} game
 * @param {Position} position
 */
export function record(id, game, position) {
  if (position.solved || game.turns.length === 0) delete progress.games[id];
  else progress.games[id] = game;
  if (position.solved && !game.shown) progress.solved[id] = Math.min(position.length, progress.solved[id] ?? Infinity);
  return sync();
}

/**
 * Three for par, two for half as many moves again, and one for any win.
 * @param {number | undefined} moves
 * @param {number} par
 */
export function stars(moves, par) {
  if (moves === undefined) return 0;
  return 1 + Number(moves <= par * 1.5 + 1) + Number(moves <= par);
}
