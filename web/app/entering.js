// The dialog for a board of the player's own: a pasted scramble or board, or stickers that are painted.

import { button, dialog, fill, html, set, svg } from "./dom.js";
import { ask, explain } from "./engine.js";
import { net } from "./solid-drawing.js";

/**
 * @param {Solid} solid
 * @param {(text: string) => void} write Gets the colours as text, after each change.
 */
function painter(solid, write) {
  const colours = solid.stickers.map(({ face }) => face);
  const picture = svg("svg", { class: "picture paintable", role: "img", "aria-label": "The stickers to paint" });
  let brush = 0;
  const brushes = solid.faces.map(({ name, word }, face) => {
    const element = button("", () => draw(face), { class: "brush", "aria-label": word ?? name, title: word ?? name });
    element.style.background = solid.palette[face];
    return element;
  });
  const draw = (chosen = brush) => {
    brush = chosen;
    for (const [face, element] of brushes.entries()) element.ariaPressed = String(face === brush);
    const { viewBox, element } = net(solid, colours);
    fill(set(picture, { viewBox }), element);
  };
  picture.addEventListener("click", ({ target }) => {
    const sticker = target instanceof SVGElement ? Number(target.dataset.sticker) : Number.NaN;
    // The centres say which face is which.
    if (solid.stickers[sticker]?.place === null) return draw(colours[sticker]);
    if (!solid.stickers[sticker]) return;
    colours[sticker] = brush;
    write(
      colours
        .map((colour) => solid.faces[colour].name)
        .join(solid.faces.some(({ name }) => name.length > 1) ? " " : ""),
    );
    draw();
  });
  draw();
  const advice = html("p", { class: "lead" }, "Or pick a colour, and tap the stickers that have it.");
  return [advice, html("div", { class: "row brushes", role: "group", "aria-label": "Colours" }, ...brushes), picture];
}

/**
 * @param {Definition} puzzle
 * @param {Scene} scene
 * @param {(board: string) => unknown} open
 */
export function enterButton(puzzle, { solid }, open) {
  return button("Enter a board", () => {
    const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
    const field = html("textarea", {
      "aria-label": "A scramble, or a board",
      placeholder: "Paste a scramble, or a board",
      rows: 3,
      ...plain,
    });
    const fault = html("p", { role: "alert", class: "fault" });
    const play = async () => {
      try {
        const { board } = await ask("read", { puzzle, text: field.value });
        opened.close();
        open(board);
      } catch (error) {
        fault.textContent = explain(error);
      }
    };
    const paint = solid ? painter(solid, (text) => Object.assign(field, { value: text })) : [];
    const opened = dialog(
      "A board of your own",
      field,
      ...paint,
      fault,
      button("Play this board", play, { class: "primary" }),
    );
    field.focus();
  });
}
