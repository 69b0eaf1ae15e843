// The levels that a designer collects in the workshop, and the pack that they make.

import { button, counted, fill, html, saveFile } from "./dom.js";
import { collected } from "./draft.js";
import { ask, explain } from "./engine.js";

export class Collection {
  #name = html("input", { "aria-label": "The name of the pack", value: "My levels" });
  #list = html("ol", { class: "collected" });
  #message = html("p", { role: "status" });
  #save = html(
    "div",
    { class: "row" },
    this.#name,
    button("Download the pack", () => this.#download()),
  );

  /**
   * @param {() => Collected | string} current The level on show, or why it is none.
   * @param {(level: Collected) => void} open
   */
  constructor(current, open) {
    this.open = open;
    const add = button("Add to the pack", () => {
      const level = current();
      if (typeof level === "string") return fill(this.#message, level);
      if (collected.get().some(({ id }) => id === level.id)) return fill(this.#message, "The pack has this level.");
      return this.#set([...collected.get(), level]);
    });
    const heading = html("div", { class: "heading" }, html("h2", {}, "Your pack"), add);
    this.element = html("section", { class: "stack" }, heading, this.#message, this.#list, this.#save);
    this.#set(collected.get());
  }

  /** @param {Collected[]} levels */
  #set(levels) {
    collected.set(levels);
    const line = (/** @type {Collected} */ level, /** @type {number} */ index) => {
      /** @type {(text: string, label: string, action: () => void) => HTMLElement} */
      const tool = (text, label, action) =>
        button(text, action, { class: "quiet", "aria-label": `${label} level ${index + 1}` });
      return html(
        "li",
        {},
        html("span", {}, `${level.title}: ${counted(level.length, "move")}`),
        index > 0 && tool("↑", "Move up", () => this.#set(levels.toSpliced(index - 1, 2, level, levels[index - 1]))),
        tool("Open", "Open", () => this.open(level)),
        tool("Remove", "Remove", () => this.#set(levels.toSpliced(index, 1))),
      );
    };
    fill(this.#list, ...levels.map(line));
    fill(this.#message);
    this.#save.hidden = levels.length === 0;
  }

  async #download() {
    const name = this.#name.value;
    await ask("pack", { name, levels: collected.get() }).then(
      ({ text }) => saveFile(name, text),
      (error) => fill(this.#message, explain(error)),
    );
  }
}
