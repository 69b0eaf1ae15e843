// A text field with line numbers, which shows a fault where it is. A key costs the same in a text of any length.

import { fill, html } from "./dom.js";

/** As in the style sheet. */
const LINE_HEIGHT = 21;

export class Editor {
  #numbers = html("div", { class: "numbers", "aria-hidden": "true" });
  /** Lies under the field, with the text of the faulty line unseen. */
  #underlay = html("div", { class: "underlay", "aria-hidden": "true" });
  #faultyLine = 0;

  /** @param {string} text */
  constructor(text) {
    const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", wrap: "off" };
    this.field = html("textarea", { "aria-label": "The puzzle file", "aria-describedby": "fault", ...plain });
    this.field.value = text;
    this.element = html("div", { class: "editor" }, this.#numbers, html("div", {}, this.#underlay, this.field));
    this.field.addEventListener("input", () => this.mark());
    this.field.addEventListener("scroll", () => this.#place());
    new ResizeObserver(() => this.#place()).observe(this.field);
  }

  /** Only the numbers that can be seen are there. */
  #place() {
    const { scrollTop, scrollLeft, clientHeight } = this.field;
    const [first, length] = [Math.floor(scrollTop / LINE_HEIGHT), clientHeight / LINE_HEIGHT + 2];
    fill(this.#numbers, Array.from({ length }, (_, index) => first + index + 1).join("\n"));
    this.#numbers.style.translate = `0 ${first * LINE_HEIGHT - scrollTop}px`;
    this.#underlay.style.translate = `0 ${(this.#faultyLine - 1) * LINE_HEIGHT - scrollTop}px`;
    this.#underlay.style.textIndent = `${-scrollLeft}px`;
  }

  /** @param {Fault} [fault] */
  mark(fault) {
    this.field.ariaInvalid = String(Boolean(fault));
    this.#faultyLine = fault?.line ?? 0;
    if (!fault?.line) return void fill(this.#underlay);
    const line = this.field.value.split("\n")[fault.line - 1] ?? "";
    const [before, marked] = fault.excerpt ?? ["", ""];
    const start = line.replaceAll("\t", " ").indexOf(before + marked) + before.length;
    const mark = html("mark", {}, line.slice(start, start + marked.length));
    fill(this.#underlay, html("div", { class: "faulty" }, line.slice(0, start), mark));
    this.#place();
  }

  /** Brings the faulty line into view. */
  reveal() {
    this.field.scrollTop = (this.#faultyLine - 4) * LINE_HEIGHT;
  }
}
