// Elements are only ever built from nodes and plain text, so that no puzzle, pack or link can bring markup.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Sets attributes, and removes those that are false or missing.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Opens a dialog, which is removed when it closes.
 * @param {string} title
 * @param {Child[]} children
 */
export function dialog(title, ...children) {
  const element = html("dialog", { "aria-label": title });
  const close = button("Close", () => element.close(), { class: "quiet" });
  fill(element, html("div", { class: "dialog" }, html("header", {}, html("h2", {}, title), close), ...children));
  element.addEventListener("close", () => element.remove());
  element.addEventListener("click", (event) => event.target === element && element.close());
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * A field that shows some text, and a button that copies it.
 * @param {string} label
 * @param {string} text
 */
export function copyable(label, text) {
  const field = html("input", { readonly: true, "aria-label": label, value: text });
  const copy = button("Copy", async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Press Ctrl+C";
    }
  });
  return html("div", { class: "row" }, field, copy);
}

/**
 * Saves a TOML file, named after what it holds.
 * @param {string} title
 * @param {string} text
 */
export function saveFile(title, text) {
  const name =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "puzzle";
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  html("a", { href, download: `${name.slice(0, 60)}.toml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}
