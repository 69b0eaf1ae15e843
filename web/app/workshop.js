// The workshop: a puzzle file beside its game, its measures and the pack that is being collected.

import { Collection } from "./collection.js";
import { button, dialog, fill, html, saveFile, set } from "./dom.js";
import { bringBack, draft, earlier, replaceDraft } from "./draft.js";
import { Editor } from "./editor.js";
import { ask, EngineError, explain } from "./engine.js";
import { workshopLink } from "./links.js";
import { Painter } from "./painter.js";
import { patternFigures } from "./patterns.js";
import { Preview } from "./preview.js";

/** How long after the last key the text is read, in milliseconds. */
const PAUSE = 250;
/** A longer text is not put in the address. */
const LONGEST_LINK = 100_000;
/** @type {[string, import("./painter.js").Key | undefined][]} */
const MODES = [
  ["Play", undefined],
  ["Paint the start", "start"],
  ["Paint the goal", "goal"],
];

/**
 * @param {Site} site
 * @param {(source: string) => void} choose
 */
function examplesButton(site, choose) {
  return button("Start from…", () => {
    const choices = site.examples.map(([name, source]) =>
      button(name, () => {
        opened.close();
        choose(source);
      }),
    );
    const opened = dialog("Start from an example", html("div", { class: "plain" }, ...choices));
  });
}

/**
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {AbortSignal} pageSignal
 */
export function workshopPage(site, query, pageSignal) {
  // An address that this page wrote may lag behind the draft. Any other brings a text of its own.
  const linked = query.get("source");
  if (draft.get() === null || (linked !== null && !history.state?.isDraft)) replaceDraft(linked ?? site.examples[0][1]);
  const editor = new Editor(draft.get() ?? "");
  const fault = html("p", { id: "fault", class: "status", role: "status" });
  const patterns = html("div", { class: "patterns" });
  let reading = new AbortController();
  /** @type {Promise<void>} */
  let strokes = Promise.resolve();

  /** @param {unknown} error */
  const complain = (error) => {
    const found = error instanceof EngineError ? error.fault : undefined;
    const place = found?.line ? button(`Line ${found.line}:`, () => editor.reveal(), { class: "term" }) : null;
    editor.mark(found);
    fill(fault, html("span", {}, place, ` ${explain(error)}`)).dataset.tone = "warning";
    for (const part of [preview.census, preview.measures]) fill(part);
  };
  /** @param {AbortSignal} signal */
  const read = async (signal) => {
    const puzzle = { source: editor.field.value };
    history.replaceState(
      { isDraft: true },
      "",
      puzzle.source.length > LONGEST_LINK ? "#/workshop" : workshopLink(puzzle.source),
    );
    try {
      const [own, canvas] = [await ask("open", { puzzle }), await ask("canvas", { puzzle })];
      const opened = await preview.show(puzzle, own, signal);
      painter.show(undefined, canvas);
      fill(fault, ["The file is in order.", ...own.notes.map((note) => `Note: ${note}.`)].join(" ")).dataset.tone =
        "plain";
      fill(patterns, ...patternFigures(own.scene));
      await preview.study(puzzle, opened, signal);
    } catch (error) {
      if (!signal.aborted) complain(error);
    }
  };
  const changed = (pause = PAUSE) => {
    reading.abort();
    reading = new AbortController();
    const signal = AbortSignal.any([reading.signal, pageSignal]);
    set(back, { "aria-disabled": earlier.get().length === 0 });
    setTimeout(() => signal.aborted || read(signal), pause);
  };
  /** @param {() => void} change Of the draft. */
  const rewrite = (change) => {
    change();
    editor.field.value = draft.get() ?? "";
    editor.mark();
    changed();
  };
  /** @param {string} text */
  const replace = (text) => rewrite(() => replaceDraft(text));
  /** @type {(source: () => string, boards: object, keep: (text: string) => void) => void} */
  const paint = (source, boards, keep) => {
    reading.abort();
    strokes = strokes
      .then(() => ask("paint", { source: source(), boards }))
      .then(({ source }) => rewrite(() => keep(source)), complain);
  };

  const painter = new Painter((boards, isNew) =>
    paint(() => editor.field.value, boards, isNew ? replaceDraft : draft.set),
  );
  const preview = new Preview(pageSignal, replace);
  const collection = new Collection(
    () => (editor.field.ariaInvalid === "true" ? "Mend the file first." : preview.level()),
    ({ source, board }) => paint(() => source, { start: board }, replaceDraft),
  );
  const back = button("Earlier text", () => earlier.get().length > 0 && rewrite(bringBack));
  /** @param {number} chosen */
  const setMode = (chosen) => {
    const key = MODES[chosen][1];
    for (const [index, mode] of modes.entries()) mode.ariaPressed = String(index === chosen);
    [preview.game.hidden, painter.element.hidden] = [Boolean(key), !key];
    painter.show(key);
  };
  const modes = MODES.map(([name], index) => button(name, () => setMode(index)));
  editor.field.addEventListener("input", () => {
    draft.set(editor.field.value);
    changed();
  });
  history.replaceState({ isDraft: true }, "");
  setMode(0);
  changed(0);

  const save = button("Download", async () => {
    const source = editor.field.value;
    const opened = await ask("open", { puzzle: { source } }).catch(() => undefined);
    saveFile(opened?.scene.name ?? "puzzle", source);
  });
  const tools = html("div", { class: "row" }, examplesButton(site, replace), back, save);
  const text = html("section", { class: "stack" }, editor.element, fault, patterns, preview.census, collection.element);
  const tabs = html("div", { class: "modes", role: "group", "aria-label": "Play or paint" }, ...modes);
  const board = html("section", { class: "stack" }, tabs, painter.element, preview.game, preview.measures);
  const heading = html("header", { class: "heading" }, html("h1", {}, "Workshop"), tools);
  return { title: "Workshop", nodes: [heading, html("div", { class: "workshop" }, text, board)] };
}
