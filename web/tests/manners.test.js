// The game does what is meant, says what it does, and fits the screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  arrows,
  blankPage,
  board,
  boardLink,
  cell,
  level,
  middle,
  missing,
  movesAre,
  open,
  PACK,
  press,
  report,
  run,
  says,
  siteAddress,
} from "./harness.js";

const options = { skip: missing("served") };
const SCREENS = [
  [390, 720],
  [720, 390],
  [1200, 800],
].map(([width, height]) => ({ viewport: { width, height } }));

/** The controls that lie over each other or off the side of the screen. */
function clashes() {
  const parts = [
    ...document.querySelectorAll("main :is(button, a.button, .board, .status p, .score dl, h1), .top :is(a, button)"),
  ];
  const boxes = parts
    .filter((it) => it.checkVisibility() && !it.closest(".move-list"))
    .map((it) => [it, it.getBoundingClientRect()]);
  const name = (element) => element.ariaLabel ?? element.textContent;
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const isApart = (a, b) => a.contains(b) || (a.matches(".solid") && b.closest(".views"));
  return boxes.flatMap(([element, box], index) => [
    ...(box.left < 0 || box.right > innerWidth + 1 ? [`${name(element)} overflows`] : []),
    ...boxes
      .slice(index + 1)
      .flatMap(([other, its]) =>
        meet(box, its) && !isApart(element, other) ? [`${name(element)} / ${name(other)}`] : [],
      ),
  ]);
}

for (const screen of SCREENS) {
  test(`nothing overlaps at ${Object.values(screen.viewport).join("x")}`, options, async (test) => {
    const page = await level(test, "served", "slide", screen);
    const check = async () => assert.deepEqual(await page.evaluate(clashes), []);
    await arrows(page, "DDLULU");
    await says(page, "Solved");
    await check();
    await press(page, "No thanks");
    const links = await page.evaluate(async () =>
      (await (await fetch("site.json")).json()).packs[0].puzzles.map((it) => it.levels[0]),
    );
    for (const { id, name } of links) {
      await page.evaluate((id) => location.assign(`#/level/${id.toString(16)}`), id);
      await page.locator("h1 small", { hasText: new RegExp(`^${name}$`) }).waitFor();
      await check();
      const { y, height } = await page.locator(".board").boundingBox();
      assert(y >= 0 && y + height <= screen.viewport.height, name);
    }
    for (const link of [boardLink(run("show", "cube").text, run("replay", "cube", "R").boards[1]), "#/workshop"]) {
      await page.evaluate((link) => location.assign(link), link);
      await page.locator(link === "#/workshop" ? ".bars" : ".solid").waitFor();
      await check();
    }
  });
}

test("a drag that is blocked plays no other move", options, async (test) => {
  const page = await level(test, "served", "jump");
  const [before, from, to] = [await board(page), await middle(cell(page, 3)), await middle(cell(page, 5))];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 3 });
  await page.mouse.up();
  await press(page, "Hint");
  await says(page, "a total of 13");
  assert.equal(await board(page), before);
});

test("a hint says what its button does, and a shown solution is not forgotten in silence", options, async (test) => {
  const page = await open(
    test,
    "served",
    PACK,
    boardLink(run("show", "tactile").text, run("replay", "tactile", "right").boards[1]),
  );
  await press(page, "Hint");
  await says(page, "Turn the marked pieces clockwise");
  await press(page, "Show solution");
  await says(page, "That solves it");
  await press(page, "Undo");
  await says(page, "a win counts only after a restart");
});

test("a move that is taken back by hand costs nothing where repeats are free", options, async (test) => {
  const page = await open(
    test,
    "served",
    PACK,
    boardLink(run("show", "cube:2").text, run("replay", "cube:2", "F").boards[1]),
  );
  for (const key of ["r", "u", "Shift+U", "r"]) await page.keyboard.press(key);
  await page.locator(".move-list button").nth(3).waitFor();
  await movesAre(page, 1);
});

test("a peg game shows where the last peg belongs", options, async (test) => {
  const page = await open(test, "served", PACK, boardLink('rules = "jump"\nstart = "xx."\ngoal = "..x"', "xx."));
  assert.equal(await page.locator(".goal circle.peg").count(), 1);
});

test("a damaged engine and a server that hangs are told of in plain words", {
  skip: missing("published"),
}, async (test) => {
  const page = await blankPage(test);
  await page.route("**/engine.wasm*", (route) => route.fulfill({ body: "<html>" }));
  await page.goto(await siteAddress("published", PACK));
  await page.getByText("The site's file engine.wasm is missing or damaged.").waitFor();

  const served = await level(test, "served", "slide");
  await served.clock.install();
  await served.route("**/engine/move", () => {});
  await Promise.all([served.waitForRequest("**/engine/move"), arrows(served, "D")]);
  await served.clock.runFor(15000);
  await says(served, "The server does not answer");
});

test("a report fits a phone, and says what it leaves out", options, async (test) => {
  const page = await blankPage(test, SCREENS[0]);
  await page.goto(report("hanoi:6"));
  await page.getByText("too many boards on the way to draw").waitFor();
  const { x, width } = await page.locator(".chart svg:visible").boundingBox();
  assert(x >= 0 && x + width <= 390);
  assert.equal(
    await page
      .locator("figcaption a")
      .first()
      .evaluate((it) => getComputedStyle(it).opacity),
    "1",
  );
  assert.match(await page.locator("details a").getAttribute("download"), /hanoi.*\.toml$/);
});
