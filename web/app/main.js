// Starts the site, and shows the page that the address names.

import { button, fill, html } from "./dom.js";
import { connect, explain } from "./engine.js";
import { galleryPage, lastLink, packPage } from "./gallery.js";
import { boardPage, levelPage } from "./game-page.js";
import { levelLink, readLink } from "./links.js";
import { changes, sync } from "./progress.js";
import { openSettings, showConsent } from "./settings.js";
import { workshopPage } from "./workshop.js";

const [main, footer, settings] = /** @type {HTMLElement[]} */ (
  ["main", "footer", "#settings"].map((selector) => document.querySelector(selector))
);
let leaving = new AbortController();
/** How far each list was scrolled when it was left. */
const places = /** @type {Map<string, number>} */ (new Map());

/** @param {unknown} error */
function failure(error) {
  const nodes = [html("h1", {}, "That did not open"), html("p", { role: "alert" }, explain(error))];
  return { title: "Not found", nodes: [...nodes, html("a", { class: "button", href: "#/levels" }, "See the levels")] };
}

/**
 * @param {Site} site
 * @param {string} link
 * @param {AbortSignal} signal
 * @returns {Promise<{title: string, nodes: Node[], isList?: boolean}>}
 */
async function pageAt(site, link, signal) {
  const { page, id, query } = readLink(link);
  const [first, ...others] = site.packs;
  if (page === "level") return levelPage(site, id, signal);
  if (page === "board") return boardPage(site, query, signal);
  if (page === "workshop") return workshopPage(site, query, signal);
  const pack = others.length ? site.packs.find(({ puzzles }) => puzzles[0].id === id) : first;
  return { ...(pack ? packPage(site, pack) : galleryPage(site)), isList: true };
}

/** @param {Site} site */
async function show(site) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [{ puzzles }, ...others] = site.packs;
  // A site of one puzzle opens on its game, and Back must find that same game there.
  if (!location.hash && !others.length && puzzles.length === 1)
    history.replaceState(null, "", lastLink(site) ?? levelLink(puzzles[0].levels[0]));
  /** @type {Awaited<ReturnType<typeof pageAt>>} */
  const { title, nodes, isList } = await pageAt(site, location.hash, signal).catch(failure);
  if (signal.aborted) return;
  document.title = `${title} · movespace`;
  fill(main, ...nodes).focus({ preventScroll: true });
  const link = location.hash || "#/";
  scrollTo(0, places.get(link) ?? 0);
  if (isList) signal.addEventListener("abort", () => places.set(link, scrollY));
}

try {
  history.scrollRestoration = "manual";
  changes.addEventListener("change", () => showConsent(footer));
  const site = await connect();
  await sync();
  showConsent(footer);
  addEventListener("hashchange", () => {
    // After Back, a dialog would still speak of the page that was left.
    document.querySelector("dialog")?.close();
    show(site);
  });
  settings.addEventListener("click", () => openSettings(site, () => show(site)));
  await show(site);
} catch (error) {
  fill(
    main,
    ...failure(error).nodes.slice(0, -1),
    button("Reload", () => location.reload()),
  );
}
