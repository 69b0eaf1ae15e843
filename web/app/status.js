// The line that speaks to the player, and the one long task that it may be showing.

import { button, fill, html, set } from "./dom.js";
import { explain } from "./engine.js";

export class Status {
  element = html("div", { class: "status", role: "status" });
  #task = new AbortController();
  #background = new AbortController();

  /**
   * @param {AbortSignal} pageSignal
   * @param {() => void} cancel What the button of a task does.
   */
  constructor(pageSignal, cancel) {
    this.pageSignal = pageSignal;
    this.cancel = cancel;
  }

  get isBusy() {
    return this.element.dataset.tone === "busy";
  }

  /**
   * @param {string} tone
   * @param {import("./dom.js").Child} text
   * @param {import("./dom.js").Child[]} actions
   */
  say(tone, text, ...actions) {
    const hadFocus = this.element.contains(document.activeElement);
    fill(set(this.element, { "data-tone": tone, tabindex: -1 }), html("p", {}, text), ...actions);
    if (hadFocus) this.element.focus({ preventScroll: true });
    if (["won", "shown", "warning"].includes(tone)) this.element.scrollIntoView({ block: "nearest" });
  }

  /** Ends the task in hand, and gives the signal for the next. */
  newTask() {
    this.#task.abort();
    this.#task = new AbortController();
    return AbortSignal.any([this.#task.signal, this.pageSignal]);
  }

  /** The signal for work that goes on while the player moves, and only gives way to what the player asks for. */
  inBackground() {
    return AbortSignal.any([this.#background.signal, this.pageSignal]);
  }

  /**
   * Runs long work with a way to cancel it.
   * @param {string} text
   * @param {(signal: AbortSignal) => Promise<unknown>} work
   */
  async busy(text, work, label = "Cancel") {
    const signal = this.newTask();
    this.#background.abort();
    this.#background = new AbortController();
    this.say("busy", text, button(label, this.cancel));
    await work(signal).catch((error) => signal.aborted || this.say("warning", explain(error)));
  }
}
