// Starts the served and the published site, and a browser.
// MOVESPACE names the command, ENGINE the WebAssembly module, and CHROMIUM or else FIREFOX the browser.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const command = resolve(process.env.MOVESPACE ?? join(root, "target/debug/movespace"));
const engine = process.env.ENGINE ?? join(root, "web/built/engine.wasm");
const browserPath =
  process.env.FIREFOX ??
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find(existsSync);

const folder = mkdtempSync(join(tmpdir(), "movespace-"));
const endings = [() => rmSync(folder, { recursive: true })];
after(async () => {
  for (const end of endings.toReversed()) await end();
});

/** The two differ only in where the engine runs, so most tests take a published site only if BOTH_SITES is set. */
export const KINDS = process.env.BOTH_SITES ? ["served", "published"] : ["served"];

/** Why a test cannot run here. In CI nothing may be missing. */
export function missing(kind) {
  const reason = !browserPath ? "no Chromium" : kind === "published" && !existsSync(engine) && "run web/build-engine";
  assert(!(reason && process.env.CI), reason);
  return reason;
}

export function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

export function run(...words) {
  const env = { ...process.env, MOVESPACE_CACHE: join(folder, "cache") };
  const { status, stdout, stderr } = spawnSync(command, [...words, "--json"], { env });
  assert(status < 2, stderr);
  return JSON.parse(stdout);
}

/** The address of a report on the disk. */
export function report(...words) {
  const page = join(mkdtempSync(join(folder, "report-")), "page.html");
  assert.equal(spawnSync(command, ["report", ...words, "-o", page]).status, 0);
  return pathToFileURL(page).href;
}

async function serve(words) {
  const child = spawn(command, ["play", ...words, "--port", "0", "--no-open", "--json"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  endings.push(() => child.kill());
  for await (const line of createInterface(child.stdout)) return JSON.parse(line).url;
  throw new Error("the server did not start");
}

/** Under a sub-path, from a host that knows nothing of movespace. */
async function publish(words) {
  const site = mkdtempSync(join(folder, "site-"));
  const { files } = run("publish", ...words, "-o", site, "--engine", engine);
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = createServer((request, response) => {
    const name = request.url.split("?")[0].replace("/some/where/", "") || "index.html";
    if (!files.includes(name)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": types[extname(name)] ?? "application/octet-stream" });
    response.end(readFileSync(join(site, name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  endings.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/some/where/`;
}

const sites = new Map();
let browser;

/** A page in a browser profile of its own. The test fails if the page has any error. */
export async function open(test, kind, words, link = "", options = {}) {
  const page = await blankPage(test, options);
  await page.goto((await siteAddress(kind, words)) + link);
  await page.locator("h1").waitFor();
  return page;
}

export async function siteAddress(kind, words) {
  const key = `${kind} ${words}`;
  if (!sites.has(key)) sites.set(key, await { served: serve, published: publish }[kind](words));
  return sites.get(key);
}

export async function blankPage(test, options = {}) {
  if (!browser) {
    // Playwright is held at 1.64, since later ones send a command that Firefox ESR does not know.
    browser = await (process.env.FIREFOX
      ? firefox.launch({ executablePath: browserPath, channel: "moz-firefox" })
      : chromium.launch({ executablePath: browserPath }));
    endings.push(() => browser.close());
  }
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  const [page, errors] = [await context.newPage(), []];
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 30000));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const cell = (page, number) => page.locator(`[data-cell="${number}"]`);
export const board = (page) => page.locator(".game").getAttribute("data-board");
export const movesAre = (page, count) => page.locator(`[data-moves]:text-is("${count}")`).waitFor();
export const says = (page, text) => page.locator(".status", { hasText: text }).waitFor();
export const link = (page, name) => page.getByRole("link", { name, exact: true }).click();
export const editor = (page) => page.getByLabel("The puzzle file");

/** Arrow keys, like "DDL". */
export async function arrows(page, letters) {
  const names = { U: "Up", D: "Down", L: "Left", R: "Right" };
  for (const letter of letters) await page.keyboard.press(`Arrow${names[letter]}`);
}
export const boardLink = (source, board) => `#/board?${new URLSearchParams({ source, board })}`;

export async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export const PACK = [fileURLToPath(new URL("levels.toml", import.meta.url))];
export const PHONE = {
  hasTouch: true,
  isMobile: true,
  viewport: { width: 375, height: 667 },
  reducedMotion: "no-preference",
};

export async function level(test, kind, name, options) {
  const page = await open(test, kind, PACK, "", options);
  await page.getByRole("heading", { name, exact: true }).click();
  await movesAre(page, 0);
  return page;
}

/** A finger goes over these cells. */
export async function swipe(page, cells) {
  const touch = await page.context().newCDPSession(page);
  const [first, ...rest] = await Promise.all(cells.map((number) => middle(cell(page, number))));
  for (const [type, ...touchPoints] of [
    ["touchStart", first],
    ...rest.map((point) => ["touchMove", point]),
    ["touchEnd"],
  ]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
}
