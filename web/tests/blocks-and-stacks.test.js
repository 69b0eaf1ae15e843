// Pieces that are carried: blocks along a path, and the tops of stacks.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  board,
  boardLink,
  cell,
  KINDS,
  level,
  middle,
  missing,
  movesAre,
  open,
  PHONE,
  press,
  says,
  swipe,
} from "./harness.js";

const CORNER = 'rules = "blocks"\nmetric = "piece"\nstart = "A../##./..."\ngoal = "???/???/A??"';
const GLUED = `rules = "permute"
goal = "A B C/D E F"
glued = ["A B"]
[moves]
right = { shift = "right", row = "each" }
down = { shift = "down", column = "each" }`;

async function drag(page, cells) {
  const [first, ...rest] = await Promise.all(cells.map((number) => middle(cell(page, number))));
  await page.mouse.move(first.x, first.y);
  await page.mouse.down();
  for (const { x, y } of rest) await page.mouse.move(x, y, { steps: 3 });
  await page.mouse.up();
}

async function again(page, moves) {
  await says(page, `Solved in ${moves}`);
  await press(page, "Play again");
  await movesAre(page, 0);
}

for (const kind of KINDS) {
  const options = { skip: missing(kind) };

  test(`${kind}: a block goes round corners in one move, by mouse, taps and keys`, options, async (test) => {
    const page = await open(test, kind, [], boardLink(CORNER, "A../##./..."));
    await movesAre(page, 0);
    await drag(page, [0, 2, 8, 6]);
    await again(page, "1 move");
    await cell(page, 0).click();
    await cell(page, 6).click();
    await again(page, "1 move");
    await cell(page, 0).dblclick();
    for (const way of ["Right", "Right", "Down", "Down", "Left", "Left"])
      await page.keyboard.press(`Shift+Arrow${way}`);
    await says(page, "Solved in 1 move");
  });

  test(`${kind}: a finger drives the cars, and only along their length`, options, async (test) => {
    const page = await level(test, kind, "cars", PHONE);
    await swipe(page, [5, 9]);
    await swipe(page, [2, 6, 10]);
    await movesAre(page, 1);
    assert.equal(await board(page), ". . . ./A A . ./. . B ./. . B .");
    await swipe(page, [4, 5, 6]);
    await says(page, "Solved in 2 moves!");
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= 375));
  });

  test(`${kind}: discs move by taps, drags and digits, and never onto a smaller one`, options, async (test) => {
    const page = await level(test, kind, "discs", PHONE);
    for (const foot of [0, 2, 0, 4, 2, 4]) await cell(page, foot).tap();
    await again(page, "3 moves");
    for (const [done, cells] of [
      [1, 2],
      [0, 4],
      [2, 5],
    ].entries()) {
      await swipe(page, cells);
      await movesAre(page, done + 1);
    }
    await again(page, "3 moves");
    for (const key of "0101") await page.keyboard.press(key);
    await page.locator('[data-board="2 ./1 ./. ."] .selected').waitFor();
    await movesAre(page, 1);
  });

  test(`${kind}: a colour pours as one`, options, async (test) => {
    const page = await level(test, kind, "tubes", PHONE);
    for (const foot of [0, 6]) await cell(page, foot).tap();
    await page.locator('[data-board="R . ./G R R/G G ."]').waitFor();
    for (const foot of [3, 0, 3, 6]) await cell(page, foot).tap();
    await says(page, "Solved in 3 moves!");
  });

  test(`${kind}: a bandage holds a move back`, options, async (test) => {
    const page = await open(test, kind, [], boardLink(GLUED, "A B F/D E C"));
    await press(page, "down1");
    await press(page, "down3");
    await says(page, "Solved in 1 move");
  });
}
