// The pages that list packs and levels.

import { counted, html } from "./dom.js";
import { still } from "./drawing.js";
import { starRow } from "./game-view.js";
import { entries, levelLink, packLink, readBoardLink, readLink } from "./links.js";
import { progress, stars } from "./progress.js";

/** Beside a game, no more levels than this are listed. */
const MOST_CHIPS = 12;

/** @param {Level} level */
const isSolved = (level) => level.id in progress.solved;

/** @param {Level} level */
const isStarted = (level) => level.id in progress.games;

export const GREEDY =
  "“Without thinking ahead” is the mean number of moves of a simulated player who always makes the board look tidier, if any move does.";

/** @param {Level} level */
const earned = (level) => stars(progress.solved[level.id], level.length);

/**
 * @param {ShownPuzzle} shown
 * @param {Level} level
 */
export function levelName(shown, level) {
  return level.name ?? `${shown.group ? "Variation" : "Level"} ${shown.levels.indexOf(level) + 1}`;
}

/**
 * @param {ShownPuzzle} shown
 * @param {Level} [current]
 */
export function levelChips(shown, current) {
  const middle = current ? shown.levels.indexOf(current) : 0;
  const first = Math.max(0, Math.min(middle - MOST_CHIPS / 2, shown.levels.length - MOST_CHIPS));
  const chips = shown.levels.slice(first, first + MOST_CHIPS).map((level, index) => {
    const label = levelName(shown, level) + (isSolved(level) ? ", solved" : isStarted(level) ? ", started" : "");
    const state = {
      "aria-current": level === current && "page",
      "data-solved": isSolved(level),
      "data-started": isStarted(level),
    };
    return html("a", { href: levelLink(level), "aria-label": label, ...state }, String(first + index + 1));
  });
  return html("nav", { class: "chips", "aria-label": "Levels" }, ...chips);
}

/**
 * @param {string} href
 * @param {Scene} scene
 * @param {Picture | null} picture
 * @param {import("./dom.js").Child[]} words
 */
function card(href, scene, picture, ...words) {
  const thumbnail = picture && html("div", { class: "thumbnail" }, still(scene, picture));
  return html("li", {}, html("a", { class: "card", href }, thumbnail, html("div", { class: "words" }, ...words)));
}

/**
 * @param {ShownPuzzle} shown
 * @param {Level} level
 */
function levelCard(shown, level) {
  const par = level.length ? `${level.optimal ? "Par" : "Unproved par"} ${level.length}` : "No par yet";
  const state = isSolved(level) ? starRow(earned(level)) : isStarted(level) && html("span", {}, "Started");
  return card(
    levelLink(level),
    level.scene ?? shown.scene,
    level.picture,
    html("h3", {}, levelName(shown, level)),
    html("p", {}, par, state),
  );
}

/** @param {ShownPuzzle} shown */
function puzzleCard({ scene, levels, greedyMean }) {
  const solved = levels.filter(isSolved);
  return card(
    levelLink(levels.find(isStarted) ?? levels.find((level) => !isSolved(level)) ?? levels[0]),
    levels[0].scene ?? scene,
    levels[0].picture,
    html("h3", {}, scene.name ?? "A puzzle"),
    html("p", {}, "Shortest", html("b", {}, String(levels[0].length))),
    greedyMean !== null &&
      html("p", {}, "Without thinking ahead", html("b", {}, Math.round(greedyMean).toLocaleString("en"))),
    html(
      "p",
      {},
      `${solved.length} of ${counted(levels.length, "variation")}`,
      solved.length > 0 && starRow(Math.max(...solved.map(earned))),
    ),
    levels.some(isStarted) && html("p", {}, "Started"),
  );
}

/** @param {Site} site Another may have been served at the same address, and its last game is no use here. */
export function lastLink(site) {
  const { page, id, query } = readLink(progress.last);
  const isKnown =
    page === "level" ? entries(site.packs).some(({ level }) => level.id === id) : readBoardLink(site, query);
  return isKnown ? `#${progress.last}` : undefined;
}

/** @param {Site} site */
function resumeLink(site) {
  const href = lastLink(site);
  return href && html("a", { class: "button primary", href }, "Go on playing");
}

/**
 * @param {Site} site
 * @param {Pack} pack
 */
export function packPage(site, pack) {
  /** @type {{heading: string, group: string | null, cards: HTMLElement[]}[]} */
  const sections = [];
  for (const shown of pack.puzzles) {
    const { group, scene } = shown;
    if (!group || sections.at(-1)?.group !== group)
      sections.push({ heading: group ?? scene.name ?? "Levels", group, cards: [] });
    sections
      .at(-1)
      ?.cards.push(...(group ? [puzzleCard(shown)] : shown.levels.map((level) => levelCard(shown, level))));
  }
  const isOnly = site.packs.length === 1;
  const back = !isOnly && html("a", { class: "back", href: "#/" }, "‹ All puzzles");
  const intro = html(
    "div",
    {},
    back,
    html("h1", {}, pack.name),
    pack.about && html("p", { class: "lead" }, pack.about),
    pack.puzzles.some(({ greedyMean }) => greedyMean !== null) && html("p", { class: "lead" }, GREEDY),
  );
  const lists = sections.map(({ heading, group, cards }) =>
    html("section", {}, html("h2", {}, heading), html("ul", { class: group ? "cards wide" : "cards" }, ...cards)),
  );
  return {
    title: pack.name,
    nodes: [html("header", { class: "heading" }, intro, isOnly && resumeLink(site)), ...lists],
  };
}

/** @param {Site} site */
export function galleryPage(site) {
  const cards = site.packs.map((pack) => {
    const levels = entries([pack]).map(({ level }) => level);
    const { scene, levels: some } = pack.puzzles[Math.floor(pack.puzzles.length / 2)];
    const pictured = some.findLast((level) => level.picture);
    return card(
      packLink(site, pack),
      pictured?.scene ?? scene,
      pictured?.picture ?? null,
      html("h2", {}, pack.name),
      html("p", { class: "about" }, pack.about),
      html("p", {}, `${levels.filter(isSolved).length} of ${counted(levels.length, "level")} solved`),
    );
  });
  const lead = html("p", { class: "lead" }, "Every par here is proved: no solution is shorter.");
  const heading = html(
    "header",
    { class: "heading" },
    html("div", {}, html("h1", {}, "Pick a puzzle"), lead),
    resumeLink(site),
  );
  return { title: "Puzzles", nodes: [heading, html("ul", { class: "cards packs" }, ...cards)] };
}
