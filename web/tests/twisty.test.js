// Twisty puzzles are played from their pictures.

import assert from "node:assert/strict";
import { test } from "node:test";
import { board, boardLink, cell, middle, missing, movesAre, open, PACK, press, run, says } from "./harness.js";

const options = { skip: missing("served") };
const sticker = (page, number) => page.locator(`.board [data-sticker="${number}"]`);

function scrambled(test, name, moves) {
  const { boards } = run("replay", name, moves);
  return open(test, "served", PACK, boardLink(run("show", name).text, boards.at(-1)));
}

async function drag(page, from, to) {
  const [start, end] = [await middle(sticker(page, from)), await middle(sticker(page, to))];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 4 });
  await page.mouse.up();
}

test("a drag on a sticker turns its layer, and a letter makes its move", options, async (test) => {
  const page = await scrambled(test, "cube", "F R U");
  // The front face has the stickers 18 to 26.
  await drag(page, 18, 20);
  await movesAre(page, 1);
  await drag(page, 20, 26);
  await movesAre(page, 2);
  assert.equal(await page.locator(".move-list").textContent(), "U'R'");
  await page.keyboard.press("Shift+F");
  await says(page, "Solved in 3 moves");
});

test("the back can be seen, and a drag beside the cube is no move", options, async (test) => {
  const page = await scrambled(test, "cube", "R");
  assert.equal(await sticker(page, 49).count(), 0);
  await press(page, "See the back");
  await sticker(page, 49).waitFor();
  await press(page, "Net");
  assert.equal(await page.locator(".board .sticker").count(), 54);
  await movesAre(page, 0);
});

test("a pasted scramble is stepped through, and stickers are painted", options, async (test) => {
  const page = await scrambled(test, "cube", "R");
  const enter = async (text) => {
    await press(page, "Enter a board");
    await page.getByLabel("A scramble, or a board").fill(text);
    await press(page, "Play this board");
  };
  await enter("R U’ F2");
  await page.locator('[data-par]:text-is("3")').waitFor();
  await press(page, "Step through");
  await says(page, "F2 U R'");
  for (const done of [1, 2, 3]) await press(page, "Redo").then(() => movesAre(page, done));
  await says(page, "That solves it in 3 moves");

  await press(page, "Enter a board");
  await press(page, "red");
  await page.locator('.paintable [data-sticker="0"]').click();
  await press(page, "Play this board");
  await page.getByText("occurs 10 times").waitFor();
});

test("without stickers, arrows show a move, and a dropped piece makes it", options, async (test) => {
  const source =
    'rules = "permute"\ngoal = "1 2 3 4 5"\n[moves]\na = { cycles = "(0 3 1)" }\nb = { cycles = "(2 4 0)" }';
  const page = await open(test, "served", PACK, boardLink(source, "1 2 3 5 4"));
  await page.getByRole("button", { name: "a", exact: true }).hover();
  assert.equal(await page.locator(".trip").count(), 3);
  await cell(page, 3).dragTo(cell(page, 1));
  await movesAre(page, 1);
  assert.equal(await board(page), "2 5 3 1 4");
  assert.equal(await page.locator(".move-list [aria-current]").textContent(), "a");
});
