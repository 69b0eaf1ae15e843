// Rules that users write, and lights.

import assert from "node:assert/strict";
import { test } from "node:test";
import { boardLink, cell, KINDS, level, missing, movesAre, open, PHONE, press, says, swipe } from "./harness.js";

const TUG = `rules = "rewrite"
start = "x@.."
goal = "?x??"
[moves]
walk = { from = "@ .", to = ". @" }
pull = { from = "x @ .", to = ". x @" }`;
const ROOKS = `rules = "rewrite"
start = "R..../B...."
goal = "??R??/???B?"
[moves]
go = { from = "a .* .", to = ". .* a", where = { a = "R B" } }
[looks]
R = { emoji = "<img src=x>" }`;

for (const kind of KINDS) {
  const options = { skip: missing(kind) };

  test(`${kind}: arrows, swipes and taps move the player, and a dead board is noticed`, options, async (test) => {
    const page = await level(test, kind, "boxes", PHONE);
    for (const way of ["Up", "Right", "Right", "Down", "Left"]) await page.keyboard.press(`Arrow${way}`);
    await says(page, "can no longer be won");
    await press(page, "Restart");
    await movesAre(page, 0);
    await cell(page, 12).tap();
    await movesAre(page, 1);
    await swipe(page, [5, 0]);
    await movesAre(page, 2);
    await swipe(page, [21, 22]);
    await page.keyboard.press("ArrowDown");
    await says(page, "Solved in 4 moves!");
  });

  test(`${kind}: the player is asked which of two moves is meant`, options, async (test) => {
    const page = await open(test, kind, [], boardLink(TUG, "x@.."));
    await movesAre(page, 0);
    await page.keyboard.press("ArrowRight");
    await press(page, "pull");
    await says(page, "Solved in 1 move");
  });

  test(`${kind}: a tap picks a piece and another says where, and looks stay text`, options, async (test) => {
    const page = await open(test, kind, [], boardLink(ROOKS, "R..../B...."));
    for (const number of [0, 2, 5, 8]) await cell(page, number).click();
    await says(page, "Solved in 2 moves");
    await press(page, "Rules");
    await page.getByRole("img", { name: "a .* .", exact: true }).waitFor();
    assert.equal(await page.locator("img[src=x]").count(), 0);
  });

  test(`${kind}: a light is its own button`, options, async (test) => {
    const page = await level(test, kind, "lights", PHONE);
    assert.equal(await page.locator(".control").count(), 0);
    assert.equal(
      new Set(await page.locator(".board .face").evaluateAll((all) => all.map((it) => it.getAttribute("fill")))).size,
      2,
    );
    await press(page, "Hint");
    await page.locator(".cell.hinted").tap();
    await cell(page, 4).tap();
    await says(page, "Solved in 2 moves!");
  });
}
