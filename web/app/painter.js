// Painting the start and the goal of a puzzle. The boards may be wrong on the way, so the canvas keeps its own.

import { button, fill, html, set, svg } from "./dom.js";
import { placedAt, scaled, UNIT, writing } from "./drawing.js";

/** @typedef {"start" | "goal"} Key */

/** @param {Canvas} canvas */
function centresOf({ layout, places, centres }) {
  if (layout === "graph") return centres;
  /** @type {(place: Point) => Point} */
  const centre = ([row, column]) =>
    layout === "hex" ? [column / 2, row * 0.866] : layout === "upright" ? [row * 1.3, -column] : [column, row];
  return places.map(centre);
}

/**
 * A board as a picture in text, with its marks in line.
 * @param {Canvas} canvas
 * @param {string[]} marks
 */
function written({ layout, places, isPacked }, marks) {
  const widest = Math.max(...marks.map((mark) => mark.length));
  const pitch = isPacked ? 1 : layout === "hex" ? Math.floor(widest / 2) + 1 : widest + 1;
  /** @type {string[]} */
  const lines = [];
  for (const [cell, [row, column]] of places.entries())
    lines[row] = (lines[row] ?? "").padEnd(column * pitch) + marks[cell];
  return `${Array.from(lines, (line) => line ?? "").join("\n")}\n`;
}

export class Painter {
  #picture = svg("svg", { class: "board paintable", role: "group", "aria-label": "The board to paint" });
  #brushes = html("div", { class: "row brushes", role: "group", "aria-label": "What to paint" });
  #sizes = html("div", { class: "row sizes" });
  element = html("div", { class: "stack" }, this.#brushes, this.#picture, this.#sizes);
  /** @type {Canvas | undefined} */
  #canvas;
  /** @type {Key} */
  #key = "start";
  #mark = "";
  /** @type {number[]} The cells that were painted, the last one last. */
  #painted = [];

  /** @param {(boards: Partial<Record<Key, string>>, isNewStroke: boolean) => void} write */
  constructor(write) {
    this.write = write;
    /** @param {PointerEvent} event */
    const touch = ({ type, buttons, clientX, clientY }) => {
      const cell = document.elementFromPoint(clientX, clientY)?.closest("[data-paint]")?.getAttribute("data-paint");
      if (cell && buttons === 1) this.#paint(Number(cell), type === "pointerdown");
    };
    this.#picture.addEventListener("pointerdown", (event) => {
      // The cell under the finger is drawn anew, and would take the stroke with it.
      this.#picture.setPointerCapture(event.pointerId);
      touch(event);
    });
    this.#picture.addEventListener("pointermove", touch);
    this.#picture.addEventListener("keydown", ({ key, target }) => {
      const cell = target instanceof SVGElement && target.dataset.paint;
      if (cell && key === "Enter") this.#paint(Number(cell), true);
    });
  }

  /**
   * @param {Key} [key]
   * @param {Canvas} [canvas]
   */
  show(key = this.#key, canvas = this.#canvas) {
    [this.#key, this.#canvas] = [key, canvas];
    const marks = canvas?.[key];
    if (!canvas || !marks)
      return void this.element.replaceChildren(
        html("p", { class: "lead" }, canvas ? "The targets are part of the start." : "Mend the file first."),
      );
    const brushes = canvas.brushes.filter(({ mark }) => key === "goal" || mark !== "?");
    if (!brushes.some(({ mark }) => mark === this.#mark)) this.#mark = (brushes[1] ?? brushes[0]).mark;
    const focused = document.activeElement?.closest("[data-paint], .brush")?.getAttribute("data-id");
    const centres = centresOf(canvas);
    const cells = marks.map((mark, cell) => {
      const state = {
        "data-paint": cell,
        "data-id": cell,
        role: "button",
        tabindex: 0,
        "aria-label": `Cell ${cell}: ${mark}`,
      };
      return svg("g", { ...placedAt(centres[cell]), ...state }, ...this.#face(canvas, mark));
    });
    const [[left, width], [top, height]] = [0, 1].map((axis) => {
      const all = centres.map((centre) => centre[axis] * UNIT);
      return [Math.min(...all) - 55, Math.max(...all) - Math.min(...all) + 110];
    });
    const d = canvas.edges.map((edge) => `M${edge.map((cell) => scaled(centres[cell])).join("L")}`).join("");
    fill(
      set(this.#picture, { viewBox: `${left} ${top} ${width} ${height}` }),
      svg("path", { class: "edges", d }),
      ...cells,
    );
    fill(this.#brushes, ...brushes.map((brush) => this.#brush(canvas, brush)));
    if (!this.#sizes.firstChild) this.#addSizes();
    this.#sizes.hidden = !canvas.isResizable;
    if (!this.#picture.parentNode) fill(this.element, this.#brushes, this.#picture, this.#sizes);
    /** @type {HTMLElement | null} */ (this.element.querySelector(`[data-id="${focused}"]`))?.focus({
      preventScroll: true,
    });
  }

  #addSizes() {
    /** @type {[string, Point][]} */
    const changes = [
      ["Wider", [0, 1]],
      ["Narrower", [0, -1]],
      ["Taller", [1, 0]],
      ["Shorter", [-1, 0]],
    ];
    fill(this.#sizes, ...changes.map(([name, change]) => button(name, () => this.#resize(change))));
  }

  /**
   * @param {Canvas} canvas
   * @param {string} mark
   */
  #face({ brushes, layout }, mark) {
    const { colour, text = mark, isDark } = brushes.find((brush) => brush.mark === mark) ?? {};
    const look = colour ? { class: "face", fill: colour } : { class: "socket" };
    const isRound = layout === "hex" || layout === "graph";
    const shape = isRound
      ? svg("circle", { r: 47, ...look })
      : svg("rect", { x: -47, y: -47, width: 94, height: 94, rx: 12, ...look });
    return [shape, writing(text, 44, colour ? (isDark ? "label light" : "label") : "open")];
  }

  /**
   * @param {Canvas} canvas
   * @param {Brush} brush
   */
  #brush(canvas, brush) {
    const { mark, name } = brush;
    const choose = () => {
      this.#mark = mark;
      this.show();
    };
    const state = { "aria-pressed": String(mark === this.#mark), "data-id": `b${canvas.brushes.indexOf(brush)}` };
    const element = button("", choose, { class: "brush", "aria-label": name, title: name, ...state });
    return fill(element, svg("svg", { class: "picture", viewBox: "-50 -50 100 100" }, ...this.#face(canvas, mark)));
  }

  /**
   * @param {number} cell
   * @param {boolean} isNewStroke
   */
  #paint(cell, isNewStroke) {
    const [canvas, key] = [this.#canvas, this.#key];
    const marks = canvas?.[key];
    if (!canvas || !marks || marks[cell] === this.#mark) return;
    /** @param {string} mark */
    const pieceOf = (mark) => canvas.brushes.find((brush) => brush.mark === mark)?.piece;
    /** @param {string} mark A cell of the start with that piece, and if possible one that was not just painted. */
    const holder = (mark) =>
      [...canvas.start.keys()]
        .filter((other) => pieceOf(canvas.start[other]) === pieceOf(mark))
        .sort(
          (a, b) =>
            Number(b === cell) - Number(a === cell) || this.#painted.lastIndexOf(a) - this.#painted.lastIndexOf(b),
        )
        .at(0);
    /** @type {Key[]} */
    const changed = [key];
    // The start must have the pieces of the goal: so in the start two change places, and it follows a change of the goal.
    if (canvas.keepsPieces && key === "start") {
      const other = holder(this.#mark);
      if (other === undefined) return;
      marks[other] = marks[cell];
    } else if (canvas.keepsPieces && canvas.hasStart && this.#mark !== "?") {
      const other = holder(marks[cell]);
      if (other !== undefined) canvas.start[other] = this.#mark;
      changed.push("start");
    }
    marks[cell] = this.#mark;
    this.#painted.push(cell);
    canvas.isGoalDrawn ||= key === "goal";
    this.#commit(canvas, changed, isNewStroke);
  }

  /** @param {Point} change To the height and the width on the screen. */
  #resize(change) {
    const canvas = this.#canvas;
    if (!canvas) return;
    const { places } = canvas;
    const [rows, columns] = (canvas.layout === "upright" ? change.toReversed() : change).map((more, axis) =>
      Math.max(1, Math.max(...places.map((place) => place[axis])) + 1 + more),
    );
    const before = new Map(places.map((place, cell) => [String(place), cell]));
    canvas.places = Array.from({ length: rows * columns }, (_, cell) => [Math.floor(cell / columns), cell % columns]);
    /** @type {(marks: string[], blank: string) => string[]} */
    const fitted = (marks, blank) => canvas.places.map((place) => marks[before.get(String(place)) ?? -1] ?? blank);
    canvas.start = fitted(canvas.start, canvas.brushes[0].mark);
    canvas.goal &&= fitted(canvas.goal, "?");
    this.#commit(canvas, canvas.isGoalDrawn ? ["start", "goal"] : ["start"], true);
  }

  /**
   * @param {Canvas} canvas
   * @param {Key[]} keys
   * @param {boolean} isNewStroke
   */
  #commit(canvas, keys, isNewStroke) {
    this.show();
    this.write(Object.fromEntries(keys.map((key) => [key, written(canvas, canvas[key] ?? [])])), isNewStroke);
  }
}
