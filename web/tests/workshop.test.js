// The workshop keeps its text, paints boards, and collects a pack.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { board, editor, file, KINDS, link, missing, open, PACK, press, run, says } from "./harness.js";

const options = { skip: missing("served") };
const MINE = 'name = "Mine!"\nrules = "slide"\ngoal = "1 2 3/4 5 0"';
const workshop = (test, source, kind = "served") =>
  open(test, kind, PACK, `#/workshop?${new URLSearchParams({ source })}`);
const holds = (page, part) =>
  page.waitForFunction((part) => document.querySelector("textarea")?.value.includes(part), part);
const measured = (page, text) => page.locator(".measures:not([aria-busy])", { hasText: text }).waitFor();

async function paint(page, brush, ...cells) {
  await page.locator(".brushes").getByRole("button", { name: brush, exact: true }).click();
  for (const cell of cells) await page.locator(`[data-paint="${cell}"]`).click();
}

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return file(download.suggestedFilename(), readFileSync(await download.path()));
}

test("the text outlives other pages, reloads and examples", options, async (test) => {
  const page = await open(test, "served", PACK, "#/workshop");
  await editor(page).fill(MINE);
  await page.reload();
  await holds(page, "Mine!");
  await link(page, "movespace");
  await page.getByRole("heading", { name: "One of each" }).waitFor();
  await page.reload();
  await link(page, "Workshop");
  await holds(page, "Mine!");
  await press(page, "Start from…");
  await press(page, "klotski");
  await holds(page, "Klotski");
  await page.reload();
  await press(page, "Earlier text");
  await holds(page, "Mine!");
  await says(page, "The file is in order");
  assert.match(await saved(page, "Download"), /mine\.toml$/);
});

test("an edit keeps the board, and line numbers stay in view", options, async (test) => {
  const page = await workshop(test, MINE);
  await measured(page, "12 moves");
  const before = await board(page);
  await editor(page).fill(
    `${MINE.replace("Mine!", "Yours")}\n[looks]\n1 = { emoji = "Z" }\n${`# ${"long ".repeat(40)}\n`.repeat(60)}`,
  );
  await page.locator(".preview .board text", { hasText: "Z" }).waitFor();
  assert.equal(await board(page), before);
  await editor(page).evaluate((field) => field.scrollTo(500, 21 * 30));
  await page.locator(".numbers", { hasText: /^31\s/ }).waitFor();
  assert((await page.locator(".numbers").boundingBox()).x > 0);
});

test("every rule set can be painted", options, async (test) => {
  const page = await workshop(test, MINE);
  for (const [name, key, brush, cell, text] of [
    ["pancake:3", "start", "3", 0, "3 2 1"],
    ["tiles:2x2", "goal", "anything", 0, "? 2\n3 0"],
    ["hex-flower:2,holes=3", "start", "1", 0, " 1 0\n0 0 2\n 3 4"],
    ["nautilus", "start", "1", 0, "1 0 2"],
    ["golf-tee", "goal", "peg", 4, "  . x .\n"],
    ["lights-out:2x2", "start", "on", 1, "0 1\n0 0"],
    ["rush-hour", "start", "wall", 0, "# . C . . ."],
    ["hanoi:2", "start", "empty", 1, "2 .\n. .\n. ."],
    ["sokoban", "start", "wall", 8, "##-.--#"],
  ]) {
    await press(page, "Play");
    await editor(page).fill(`${run("show", name).text}\n`);
    await page.waitForFunction(
      () => new URLSearchParams(location.hash.split("?")[1]).get("source") === document.querySelector("textarea").value,
    );
    await page.locator(".census", { hasText: "at most" }).waitFor();
    await press(page, `Paint the ${key}`);
    await paint(page, brush, cell);
    await holds(page, text);
    await says(page, name === "hanoi:2" ? "Line" : "The file is in order");
    await page.evaluate(() => document.querySelector(".census").replaceChildren());
  }
});

for (const kind of KINDS) {
  test(`${kind}: a room is painted, measured, and collected into a pack`, { skip: missing(kind) }, async (test) => {
    const page = await workshop(
      test,
      run("show", "sokoban").text.replace(/"""[^"]*"""/, '"#####|#@$.#|#---#|#####"'),
      kind,
    );
    await measured(page, "1 move");
    await page.locator('[data-par]:text-is("1")').waitFor();
    await press(page, "Add to the pack");
    await press(page, "Paint the start");
    await paint(page, "floor", 6);
    await says(page, "no player");
    await paint(page, "player", 13);
    await measured(page, /4 moves.*Dead boards.*Difficulty/);
    await page.locator('[data-par]:text-is("4")').waitFor({ state: "attached" });
    await press(page, "Add to the pack");
    await page.reload();
    await press(page, "Move up level 2");
    const { name, puzzles } = run("pack", await saved(page, "Download the pack"));
    assert.deepEqual([name, puzzles.length, puzzles[0].levels.map(({ length }) => length)], ["My levels", 1, [4, 1]]);
  });
}
