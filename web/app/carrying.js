// A block or the top of a stack follows the pointer, and the move is made when it is let go.

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * @template T
 * @param {T[]} items There is at least one.
 * @param {(item: T) => number} far
 */
const nearest = (items, far) => items.reduce((best, item) => (far(item) < far(best) - 1e-9 ? item : best));

/**
 * Where the piece that was gripped on `cell` is shown, and the move that letting go would make.
 * @param {Scene} scene
 * @param {Offer[]} offers Those of that piece. There is at least one.
 * @param {number} cell
 * @param {Point} way How far the pointer has gone, in cells.
 * @returns {{point: Point, offer?: Offer}}
 */
export function carry({ centres, stacks }, offers, cell, way) {
  /** @type {(point: Point) => Point} */
  const moved = ([x, y]) => [x + way[0], y + way[1]];
  const home = centres[offers[0].ends?.[0] ?? cell];
  if (stacks) {
    const under = nearest([...centres.keys()], (other) => distance(centres[other], moved(centres[cell])));
    return { point: moved(home), offer: offers.find(({ drops }) => drops.includes(under)) };
  }
  // A block stays on the places that it can get to, and so goes round corners.
  const places = offers.map((offer) => ({ point: centres[offer.ends?.[1] ?? cell], offer }));
  const staying = /** @type {{point: Point, offer?: Offer}} */ ({ point: home });
  const [all, wanted] = [[staying, ...places], moved(home)];
  const place = nearest(all, ({ point }) => distance(point, wanted));
  const beside = all.filter(({ point }) => distance(point, place.point) === 1).map(({ point }) => point);
  /** @type {(to: Point) => Point} */
  const towards = ([toX, toY]) => {
    const [x, y] = place.point;
    const share = Math.min(1, Math.max(0, (wanted[0] - x) * (toX - x) + (wanted[1] - y) * (toY - y)));
    return [x + share * (toX - x), y + share * (toY - y)];
  };
  return {
    offer: place.offer,
    point: nearest([place.point, ...beside.map(towards)], (point) => distance(point, wanted)),
  };
}

/**
 * The fewest repeats of a named move that take the piece on `cell` to where it was dropped. Several moves may tie.
 * @param {Scene} scene
 * @param {number} cell
 * @param {Point} way
 */
export function dropped({ centres, controls }, cell, way) {
  const target = nearest([...centres.keys()], (other) =>
    distance(centres[other], [centres[cell][0] + way[0], centres[cell][1] + way[1]]),
  );
  const runs = controls.flatMap(({ step, trips }) => {
    const next = new Map(trips.map(([from, to]) => [from, to]));
    const run = [step];
    let at = next.get(cell) ?? cell;
    for (; at !== cell && at !== target; at = next.get(at) ?? cell) run.push(step);
    return at === cell ? [] : [run];
  });
  const fewest = runs.filter((run) => runs.every((other) => other.length >= run.length));
  // A move and its inverse may come to the same half turn.
  return fewest.filter(
    ([step], index) =>
      fewest[0].length === 1 || !controls[step].name.endsWith("'") || fewest[index - 1]?.[0] !== step - 1,
  );
}
