// What the player has done. It is only kept in the browser after they agree, and then as a save code.

import { ask, explain } from "./engine.js";

/** Several sites may share a host, and each keeps its own. */
const KEY = `movespace ${location.pathname.replace(/index\.html$/, "")}`;
/** A longer address holds a whole puzzle, and would swell the code. */
const LONGEST_LAST = 300;

/** @returns {Progress} */
const empty = () => ({ theme: "auto", still: false, last: "", solved: {}, games: {} });

export let progress = empty();
/** @type {"unasked" | "given" | "refused"} */
export let consent = "unasked";
/** Why progress is not being kept, though the player agreed. */
export let trouble = "";
/** Tells of changes to the consent, the trouble, and progress that came from elsewhere. */
export const changes = new EventTarget();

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

/** @param {Progress} unsaved Is added to what is stored. */
export async function load(unsaved = empty()) {
  const code = stored();
  try {
    if (code !== null) progress = await ask("restore", { code, progress: unsaved });
    consent = code === null ? "unasked" : "given";
  } catch (error) {
    // What is stored may be a later version's, so it stays as it is.
    trouble = `Your saved progress could not be read, and is left untouched. ${explain(error)}`;
  }
  announce();
}

// Another tab of this site has saved, or deleted.
addEventListener("storage", async (event) => {
  if (event.key !== KEY && event.key !== null) return;
  if (event.newValue === null) progress = empty();
  if (consent === "given") return load();
  // The player agreed in that tab, and what was done in this one is stored nowhere yet.
  await load(progress);
  await save();
});

export async function currentCode() {
  return (await ask("save", { progress })).code;
}

export async function save() {
  if (consent !== "given") return;
  try {
    const code = await currentCode();
    if (consent === "given") localStorage.setItem(KEY, code);
  } catch (error) {
    trouble = `Your progress could not be saved. ${explain(error)}`;
    announce();
  }
}

/** @param {boolean} agrees */
export async function answer(agrees) {
  consent = agrees ? "given" : "refused";
  trouble = "";
  await save();
  announce();
}

export function forget() {
  if (stored() !== null) localStorage.removeItem(KEY);
  [progress, consent, trouble] = [empty(), "unasked", ""];
  announce();
}

/**
 * Adds what a code holds. A damaged one fails before anything changes.
 * @param {string} code
 */
export async function restore(code) {
  progress = await ask("restore", { code, progress });
  await save();
  announce();
}

/** @param {Partial<Progress>} settings */
export function adjust(settings) {
  Object.assign(progress, settings);
  announce();
  save();
}

/** @param {string} link */
export function visit(link) {
  if (link.length > LONGEST_LAST) return;
  progress.last = link.slice(1);
  save();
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
  return save();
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
