// No game and no progress is lost, and pages are where they were left.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  arrows,
  board,
  boardLink,
  file,
  level,
  link,
  missing,
  movesAre,
  open,
  PACK,
  PHONE,
  press,
  says,
} from "./harness.js";

const options = { skip: missing("served") };
const WIN = "DDLULU";
const isStored = (page) => page.waitForFunction(() => localStorage.length > 0);
const tiles = (...boards) =>
  `pack = 1\n[[puzzles]]\nbuiltin = "tiles:2x2"\nlevels = [${boards.map((it) => `{ board = "${it}" }`)}]`;

async function kept(test) {
  const page = await level(test, "served", "slide");
  await press(page, "Keep my progress");
  await isStored(page);
  return page;
}

test("a restart can be undone, also after more moves", options, async (test) => {
  const page = await level(test, "served", "slide");
  await arrows(page, "DDL");
  await movesAre(page, 3);
  const before = await board(page);
  for (const key of ["r", "ArrowLeft", "z", "z"]) await page.keyboard.press(key);
  await page.locator(`[data-board="${before}"]`).waitFor();
  await movesAre(page, 3);
});

test("a phone is asked about saving with its first win", options, async (test) => {
  const page = await level(test, "served", "slide", PHONE);
  await arrows(page, WIN);
  await says(page, "Keep your progress");
  const { y, height } = await page.getByRole("button", { name: "Keep my progress" }).boundingBox();
  assert(y > 0 && y + height <= PHONE.viewport.height);
  await press(page, "Keep my progress");
  await isStored(page);
});

test(
  "a second tab goes on with the first's game, and one that missed it does not cut it short",
  options,
  async (test) => {
    const page = await kept(test);
    const [other, asleep] = [await page.context().newPage(), await page.context().newPage()];
    await asleep.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
    for (const tab of [other, asleep]) await tab.goto(page.url()).then(() => movesAre(tab, 0));
    await arrows(page, "DDL");
    await movesAre(other, 3);
    await arrows(asleep, "L");
    await movesAre(asleep, 3);
    await page.reload();
    await movesAre(page, 3);
  },
);

test("Settings keeps the keys, and tells the truth about saving", options, async (test) => {
  const page = await kept(test);
  const foreign = 'rules = "slide"\ngoal = "1 0"';
  await page.goto(page.url().split("#")[0] + boardLink(foreign, "0 1"));
  await page.locator('[data-board="0 1"] .movable').click();
  await says(page, "Solved");
  await page.goBack();
  await movesAre(page, 0);
  await press(page, "Settings");
  await page.getByText("0 levels solved. It is kept").waitFor();
  const code = await page.getByLabel("Your save code").inputValue();
  await page.getByLabel("A save code to load").fill(code);
  await press(page, "Load");
  await page.getByText("The code was added").waitFor();

  await page.evaluate(() => {
    window.setItem = Storage.prototype.setItem;
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await page.getByLabel("Theme").selectOption("dark");
  await page.getByRole("dialog").getByText("could not be saved").waitFor();
  await page.locator(`input[readonly]:not([value="${code}"])`).waitFor();
  await page.evaluate(() => Object.assign(Storage.prototype, { setItem: window.setItem }) && 0);
  await page.getByLabel("Theme").selectOption("light");
  await page.getByText("It is kept in this browser").waitFor();
  assert.equal(await page.getByText("could not be saved").count(), 0);

  await page.evaluate(() => document.activeElement.blur());
  for (const key of ["ArrowDown", "Escape"]) await page.keyboard.press(key);
  await page.locator("dialog").waitFor({ state: "detached" });
  assert.equal(await board(page), "4 1 3/7 2 5/0 8 6");
});

test("damaged progress is set aside, and saving goes on", options, async (test) => {
  const page = await kept(test);
  await page.evaluate(() => localStorage.setItem(localStorage.key(0), "MS1-damaged"));
  await page.reload();
  await press(page, "Set it aside, and keep progress afresh");
  await page.waitForFunction(() => localStorage.length === 2);
  assert((await page.evaluate(() => Object.values(localStorage))).includes("MS1-damaged"));
});

test("on a site of one puzzle, Back finds the first page, and a repeated level comes once", options, async (test) => {
  const page = await open(test, "served", [file("one.toml", tiles("1 2/0 3", "0 2/1 3", "1 2/0 3"))]);
  await arrows(page, "L");
  await link(page, "Next level");
  await page.locator('[data-board="0 2/1 3"]').waitFor();
  await arrows(page, "UL");
  await page.getByRole("link", { name: "All levels", exact: true }).waitFor();
  await page.goBack();
  await page.locator('[data-board="1 2/0 3"]').waitFor();
});

test("another site's last game is not offered, and a list keeps its place", options, async (test) => {
  const first = await open(test, "served", [file("other.toml", tiles("2 0/1 3"))]);
  await press(first, "Keep my progress");
  await isStored(first);
  const stored = await first.evaluate(() => ({ ...localStorage }));
  const page = await open(test, "served", PACK, "", PHONE);
  await page.evaluate((stored) => Object.assign(localStorage, stored) && 0, stored);
  await page.reload();
  const card = page.getByRole("heading", { name: "lights", exact: true });
  await card.scrollIntoViewIfNeeded();
  assert.equal(await page.getByText("Go on playing").count(), 0);
  const place = await page.evaluate(() => scrollY);
  await card.click();
  await movesAre(page, 0);
  await page.goBack();
  await page.waitForFunction((place) => place > 500 && scrollY === place, place);
});

test("a link has its par and no sign at its end, and an old one may have lost that", options, async (test) => {
  const rows = (tiles) => [...tiles, 0].map((tile, cell) => tile + (cell % 6 === 5 ? "\n" : " ")).join("");
  const all = [...Array(35).keys()].map((tile) => tile + 1);
  const large = boardLink(
    `rules = "slide"\ngoal = """${rows(all)}"""`,
    rows([34, 35, ...all.slice(0, 33).toReversed()]),
  );
  const page = await open(test, "served", PACK, `${large}&par=444`);
  assert.equal(await page.locator("[data-par]").textContent(), "444");
  const share = async () => {
    await press(page, "Share");
    return page.getByLabel("The link").inputValue();
  };
  assert.match(await share(), /&par=444$/);
  await page.goto(page.url().split("#")[0] + boardLink('rules = "jump"\nstart = "x.x."', "x . x .").slice(0, -1));
  await says(page, "no solution");
  assert.match(await share(), /board=x\+\.\+x\+%2e$/);
});

test("a started bead game is found in its pack", options, async (test) => {
  const page = await open(test, "served", []);
  await page.getByRole("heading", { name: "Beads" }).click();
  await page.getByText("is the mean number of moves").waitFor();
  await page.locator(".card").nth(3).click();
  await page.locator(".chips a").last().click();
  await page.locator(".chips a:last-child[aria-current]").waitFor();
  await page.locator(".movable").first().click();
  await movesAre(page, 1);
  await link(page, "‹ Beads");
  await page.locator(".card", { hasText: "Started" }).click();
  await movesAre(page, 1);
});
