// The main journeys, with nothing that only one browser can do. The full tests run these in Firefox too.

import assert from "node:assert/strict";
import { test } from "node:test";
import { arrows, blankPage, cell, editor, level, link, missing, movesAre, press, report, says } from "./harness.js";

for (const kind of ["served", "published"]) {
  test(`${kind}: a player wins and comes back, and a designer paints`, { skip: missing(kind) }, async (test) => {
    const page = await level(test, kind, "slide");
    await cell(page, 3).click();
    await movesAre(page, 1);
    await cell(page, 0).dragTo(cell(page, 3));
    await movesAre(page, 2);
    await press(page, "Hint");
    await says(page, "a total of 6 moves");
    await arrows(page, "LULU");
    await says(page, "Solved in 6 moves");
    await press(page, "Keep my progress");
    await page.waitForFunction(() => localStorage.length > 0);
    await page.reload();
    await link(page, "‹ All levels");
    await page.getByLabel("3 of 3 stars").waitFor();

    await link(page, "Workshop");
    // So many boards go through the vector kernels.
    await editor(page).fill('rules = "slide"\ngoal = "1 2 3/4 5 6/7 8 0"');
    await page.getByText("181,440 boards, at most 31 moves from the goal").waitFor();
    await editor(page).fill('rules = "slide"\ngoal = "1 2 3/4 5 0"');
    await page.getByText("360 boards, at most 21 moves from the goal").waitFor();
    await press(page, "Paint the start");
    await page.locator(".brushes").getByRole("button", { name: "empty" }).click();
    await page.locator('[data-paint="4"]').click();
    await page.getByText("It takes a single move").waitFor();
    await page.reload();
    assert.match(await editor(page).inputValue(), /4 0 5/);
  });
}

test("a report opens from the disk", { skip: missing("served") }, async (test) => {
  const page = await blankPage(test);
  await page.goto(report("tiles:2x2"));
  assert.equal(await page.locator(".chart svg:visible rect").count(), 7);
});
