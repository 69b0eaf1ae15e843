// What the workshop says of a puzzle, and of the board on show.

import { counted, html } from "./dom.js";
import { figure } from "./game-view.js";

const MOST_BARS = 120;

/** @param {Census} census */
export function censusFigure({ states, depths, complete, fromStart }) {
  const [deepest, most] = [counted(depths.length - 1, "move"), Math.max(...depths.slice(0, MOST_BARS))];
  const end = fromStart ? "the start" : "the goal";
  const text = complete
    ? `${counted(states, "board")}, at most ${deepest} from ${end}.`
    : `${counted(states, "board")} within ${deepest} of ${end}. The rest is a job for the command line.`;
  const bars = depths.slice(0, MOST_BARS).map((count, depth) => {
    const label = `${counted(depth, "move")}: ${counted(count, "board")}`;
    const bar = html("li", { title: label }, html("span", { class: "unseen" }, label));
    bar.style.height = `${(100 * count) / most}%`;
    return bar;
  });
  const axis = html("p", { class: "axis" }, html("span", {}, "0"), html("span", {}, counted(bars.length - 1, "move")));
  return [html("p", {}, text), html("ol", { class: "bars", "aria-label": "Boards by depth" }, ...bars), axis];
}

/** @param {Measures} measures */
export function measuresFigure({ outcome, reason, length, dead_share: deadShare, difficulty, why }) {
  if (outcome === "unsolvable") return [html("p", { class: "fault" }, `This board has no solution: ${reason}.`)];
  if (length === undefined) return [html("p", {}, "This board is too large to measure here. Try `movespace rate`.")];
  const figures = html(
    "dl",
    {},
    figure("Shortest", counted(length, "move")),
    figure("Dead boards", deadShare === undefined ? "?" : `${Math.round(100 * deadShare)}%`),
    figure("Difficulty", difficulty?.toFixed(1) ?? "?"),
  );
  return [html("div", { class: "score" }, figures), why && html("p", { class: "lead" }, why)];
}
