// The settings dialog, and the question whether progress may be kept.

import { button, copyable, counted, dialog, fill, html } from "./dom.js";
import { explain } from "./engine.js";
import { entries } from "./links.js";
import { adjust, answer, changes, consent, currentCode, forget, progress, restore, trouble } from "./progress.js";

const keepButton = () =>
  button(consent === "unreadable" ? "Set it aside, and keep progress afresh" : "Keep my progress", () => answer(true), {
    class: "primary",
  });

/** Nothing, once it has been answered. */
export function consentQuestion() {
  if (consent !== "unasked") return null;
  const text = html("p", {}, "Keep your progress in this browser? It is sent nowhere.");
  const refuse = button("No thanks", () => answer(false));
  return html("section", { class: "consent", "aria-label": "Saving" }, text, keepButton(), refuse);
}

/** @param {HTMLElement} footer */
export function showConsent(footer) {
  if (consent !== "unasked") for (const question of document.querySelectorAll("main .consent")) question.remove();
  const notice = html("p", { role: "alert" }, trouble);
  fill(
    footer,
    trouble
      ? html("section", { class: "consent" }, notice, consent === "unreadable" && keepButton())
      : consentQuestion(),
  );
}

/**
 * @param {Site} site
 * @param {() => void} onReplaced Called when the progress is no longer what the page shows.
 */
export function openSettings(site, onReplaced) {
  const names = { auto: "As the device", light: "Light", dark: "Dark" };
  const theme = html("select", {}, ...Object.entries(names).map(([value, name]) => html("option", { value }, name)));
  const animate = html("input", { type: "checkbox" });
  const pasted = html("input", { "aria-label": "A save code to load", placeholder: "MS1-…", spellcheck: "false" });
  const [state, keep, code] = [html("p"), html("span"), html("div")];
  const message = html("p", { role: "status" });

  const draw = async () => {
    const solved = entries(site.packs).filter(({ level }) => level.id in progress.solved).length;
    const fate = trouble || (consent === "given" ? "It is kept in this browser." : "It is lost when this page closes.");
    [theme.value, animate.checked] = [progress.theme, !progress.still];
    fill(state, `${counted(solved, "level")} solved. ${fate}`);
    fill(keep, consent !== "given" && keepButton());
    fill(code, await currentCode().then((text) => copyable("Your save code", text), explain));
  };
  /**
   * @param {() => unknown} action
   * @param {string} success
   */
  const replace = async (action, success) => {
    try {
      await action();
      onReplaced();
      await draw();
      message.textContent = success;
    } catch (error) {
      message.textContent = explain(error);
    }
  };
  const load = button("Load", () => replace(() => restore(pasted.value), "The code was added."));
  const erase = () =>
    confirm("Delete all your progress from this browser?") && replace(forget, "Your progress is deleted.");
  theme.addEventListener("change", () => adjust({ theme: theme.value }));
  animate.addEventListener("change", () => adjust({ still: !animate.checked }));
  pasted.addEventListener("keydown", ({ key }) => key === "Enter" && load.click());
  changes.addEventListener("change", draw);
  dialog(
    "Settings",
    html("div", { class: "row" }, html("label", {}, "Theme ", theme), html("label", {}, animate, " Animation")),
    html("h3", {}, "Progress"),
    state,
    html("div", { class: "row" }, keep, button("Delete my progress", erase)),
    html("h3", {}, "Take it to another device"),
    code,
    html("div", { class: "row" }, pasted, load),
    message,
  ).addEventListener("close", () => changes.removeEventListener("change", draw));
  draw();
}
