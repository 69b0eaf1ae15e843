// The addresses of pages. People keep these, so each must go on working.

/** @param {number} id */
const spell = (id) => id.toString(16).padStart(8, "0");

/** @param {Level} level */
export const levelLink = (level) => `#/level/${spell(level.id)}`;

/**
 * @param {Site} site
 * @param {Pack} pack
 */
export const packLink = (site, pack) => (site.packs.length > 1 ? `#/pack/${spell(pack.puzzles[0].id)}` : "#/levels");

/** @param {string} source */
export const workshopLink = (source) => `#/workshop?${new URLSearchParams({ source })}`;

/**
 * A puzzle that the site has goes by its number, and any other by its text.
 * @param {Definition} puzzle
 * @param {string} board
 * @param {ShownPuzzle} [known]
 */
export function boardLink(puzzle, board, known) {
  const query = new URLSearchParams(known ? { puzzle: spell(known.id) } : { source: puzzle.source });
  if (puzzle.goal) query.set("goal", puzzle.goal);
  query.set("board", board);
  return `#/board?${query}`;
}

/** @param {string} link */
export function readLink(link) {
  const [path, ...query] = link.split("?");
  const [, page = "", id = ""] = path.split("/");
  return { page, id: Number.parseInt(id, 16), query: new URLSearchParams(query.join("?")) };
}

/** @typedef {{pack: Pack, shown: ShownPuzzle, level: Level}} Entry */

/**
 * Every level of some packs, in the order of play.
 * @param {Pack[]} packs
 * @returns {Entry[]}
 */
export function entries(packs) {
  return packs.flatMap((pack) =>
    pack.puzzles.flatMap((shown) => shown.levels.map((level) => ({ pack, shown, level }))),
  );
}
