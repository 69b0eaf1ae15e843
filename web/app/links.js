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

/** @param {URLSearchParams} query Chat programs take a sign at the end of a link for the end of the sentence. */
const written = (query) => String(query).replace(/[.*_-]$/, (sign) => `%${sign.charCodeAt(0).toString(16)}`);

/** @param {string} source */
export const workshopLink = (source) => `#/workshop?${written(new URLSearchParams({ source }))}`;

/**
 * A puzzle that the site has goes by its number, and any other by its text.
 * @param {Definition} puzzle
 * @param {string} board
 * @param {ShownPuzzle} [known]
 * @param {Par} [par] Another browser's search might find another.
 */
export function boardLink(puzzle, board, known, par) {
  const query = new URLSearchParams(known ? { puzzle: spell(known.id) } : { source: puzzle.source });
  if (puzzle.goal) query.set("goal", puzzle.goal);
  query.set("board", board);
  if (par) query.set("par", String(par.length));
  return `#/board?${written(query)}`;
}

/** @param {string} link */
export function readLink(link) {
  const [path, ...query] = link.split("?");
  const [, page = "", id = ""] = path.split("/");
  return { page, id: Number.parseInt(id, 16), query: new URLSearchParams(query.join("?")) };
}

/** @typedef {{pack: Pack, shown: ShownPuzzle, level: Level}} Entry */

/**
 * Every level of some packs, in the order of play. One that is repeated comes only once, since it has only one link.
 * @param {Pack[]} packs
 * @returns {Entry[]}
 */
export function entries(packs) {
  const met = new Set();
  return packs
    .flatMap((pack) => pack.puzzles.flatMap((shown) => shown.levels.map((level) => ({ pack, shown, level }))))
    .filter(({ level }) => !met.has(level.id) && met.add(level.id));
}

/**
 * What a board's link asks for, if the site has it.
 * @param {Site} site
 * @param {URLSearchParams} query
 */
export function readBoardLink(site, query) {
  const id = Number.parseInt(query.get("puzzle") ?? "", 16);
  const { pack, shown } = entries(site.packs).find(({ shown }) => shown.id === id) ?? {};
  const [source, length] = [shown?.source ?? query.get("source"), Number(query.get("par"))];
  // An older link may have lost the full stop that it ended in.
  const board = query.get("board")?.replace(/ $/, " .");
  if (!source || !board) return undefined;
  const par = Number.isInteger(length) && length > 0 ? { length, optimal: false } : undefined;
  return { puzzle: { source, goal: query.get("goal") ?? undefined }, board, pack, shown, par };
}
