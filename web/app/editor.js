// A text field that shows a fault where it is.

import { fill, html } from "./dom.js";

export class Editor {
  /** Lies under the field, with the same text unseen, and carries the line numbers and the marks. */
  #backdrop = html("div", { class: "backdrop", "aria-hidden": "true" });

  /** @param {string} text */
  constructor(text) {
    const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", wrap: "off" };
    this.field = html("textarea", { "aria-label": "The puzzle file", "aria-describedby": "fault", ...plain }, text);
    this.element = html("div", { class: "editor" }, html("div", {}, this.#backdrop, this.field));
    this.field.addEventListener("input", () => this.mark());
    this.mark();
  }

  /** @param {Fault} [fault] */
  mark(fault) {
    const lines = this.field.value.split("\n").map((line, index) => {
      if (index + 1 !== fault?.line) return html("div", {}, line);
      const [before, marked] = fault.excerpt ?? ["", ""];
      const start = line.replaceAll("\t", " ").indexOf(before + marked) + before.length;
      const end = start + marked.length;
      return html(
        "div",
        { class: "faulty" },
        line.slice(0, start),
        html("mark", {}, line.slice(start, end)),
        line.slice(end),
      );
    });
    this.field.ariaInvalid = String(Boolean(fault));
    fill(this.#backdrop, ...lines);
  }
}
