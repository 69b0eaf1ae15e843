// Starts the site, and shows the page that the address names.

import { fill, html } from "./dom.js";
import { connect, explain } from "./engine.js";
import { galleryPage, packPage } from "./gallery.js";
import { boardPage, levelPage } from "./game-page.js";
import { readLink } from "./links.js";
import { changes, load, progress } from "./progress.js";
import { openSettings, showConsent } from "./settings.js";
import { workshopPage } from "./workshop.js";

const [main, footer, settings] = /** @type {HTMLElement[]} */ (
  ["main", "footer", "#settings"].map((selector) => document.querySelector(selector))
);
let leaving = new AbortController();

/** @param {unknown} error */
function failure(error) {
  const nodes = [html("h1", {}, "That did not open"), html("p", { role: "alert" }, explain(error))];
  return { title: "Not found", nodes: [...nodes, html("a", { class: "button", href: "#/levels" }, "See the levels")] };
}

/**
 * @param {Site} site
 * @param {string} link
 * @param {AbortSignal} signal
 * @returns {Promise<{title: string, nodes: Node[]}>}
 */
async function pageAt(site, link, signal) {
  const { page, id, query } = readLink(link);
  const [first, ...others] = site.packs;
  if (page === "level") return levelPage(site, id, signal);
  if (page === "board") return boardPage(site, query, signal);
  if (page === "workshop") return workshopPage(site, query, signal);
  const pack = others.length ? site.packs.find(({ puzzles }) => puzzles[0].id === id) : first;
  // A site of one puzzle opens on its game.
  if (!link && !others.length && first.puzzles.length === 1) {
    const start = () => levelPage(site, first.puzzles[0].levels[0].id, signal);
    return progress.last ? pageAt(site, `#${progress.last}`, signal).catch(start) : start();
  }
  return pack ? packPage(site, pack) : galleryPage(site);
}

/** @param {Site} site */
async function show(site) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const { title, nodes } = await pageAt(site, location.hash, signal).catch(failure);
  if (signal.aborted) return;
  document.title = `${title} · movespace`;
  fill(main, ...nodes).focus({ preventScroll: true });
  scrollTo(0, 0);
}

try {
  /** @type {Site} */
  const site = await (await fetch("site.json", { cache: "no-cache" })).json();
  changes.addEventListener("change", () => showConsent(footer));
  await connect(site);
  await load();
  addEventListener("hashchange", () => {
    // After Back, a dialog would still speak of the page that was left.
    document.querySelector("dialog")?.close();
    show(site);
  });
  settings.addEventListener("click", () => openSettings(() => show(site)));
  await show(site);
} catch (error) {
  fill(main, ...failure(error).nodes);
}
