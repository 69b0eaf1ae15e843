// The settings dialog, and the question whether progress may be kept.

import { button, copyable, counted, dialog, fill, html } from "./dom.js";
import { explain } from "./engine.js";
import { adjust, answer, consent, currentCode, forget, progress, restore, trouble } from "./progress.js";

/** @param {HTMLElement} footer */
export function showConsent(footer) {
  const question = html(
    "section",
    { class: "consent", "aria-label": "Saving" },
    html("p", {}, "Keep your progress in this browser? It is sent nowhere."),
    button("Keep my progress", () => answer(true), { class: "primary" }),
    button("No thanks", () => answer(false)),
  );
  fill(footer, trouble ? html("p", { role: "alert", class: "consent" }, trouble) : consent === "unasked" && question);
}

function appearance() {
  const names = { auto: "As the device", light: "Light", dark: "Dark" };
  const options = Object.entries(names).map(([value, name]) => html("option", { value }, name));
  const theme = html("select", {}, ...options);
  theme.value = progress.theme;
  theme.addEventListener("change", () => adjust({ theme: theme.value }));
  const animate = html("input", { type: "checkbox", checked: !progress.still });
  animate.addEventListener("change", () => adjust({ still: !animate.checked }));
  return html("div", { class: "row" }, html("label", {}, "Theme ", theme), html("label", {}, animate, " Animation"));
}

/** @param {() => void} onReplaced Called when the progress is no longer what the page shows. */
export function openSettings(onReplaced) {
  const body = html("div", { class: "stack" });
  const message = html("p", { role: "status" });
  const pasted = html("input", { "aria-label": "A save code to load", placeholder: "MS1-…", spellcheck: "false" });
  /**
   * @param {() => unknown} action
   * @param {string} success
   */
  const attempt = async (action, success) => {
    try {
      await action();
      await draw();
      message.textContent = success;
    } catch (error) {
      message.textContent = explain(error);
    }
  };
  const load = button("Load", () => attempt(() => restore(pasted.value).then(onReplaced), "The code was added."));
  pasted.addEventListener("keydown", ({ key }) => key === "Enter" && load.click());
  const erase = () => {
    if (!confirm("Delete all your progress from this browser?")) return;
    forget();
    onReplaced();
    attempt(() => {}, "Your progress is deleted.");
  };
  const draw = async () => {
    const solved = counted(Object.keys(progress.solved).length, "level");
    const isKept = consent === "given";
    fill(
      body,
      appearance(),
      html("h3", {}, "Progress"),
      html(
        "p",
        {},
        `${solved} solved. ${isKept ? "It is kept in this browser." : "It is lost when this page closes."}`,
      ),
      html(
        "div",
        { class: "row" },
        !isKept && !trouble && button("Keep my progress", () => attempt(() => answer(true), ""), { class: "primary" }),
        button("Delete my progress", erase),
      ),
      html("h3", {}, "Take it to another device"),
      copyable("Your save code", await currentCode()),
      html("div", { class: "row" }, pasted, load),
    );
  };
  dialog("Settings", body, message);
  attempt(() => {}, "");
}
