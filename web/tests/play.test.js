// Each rule set is played to the win, in each way, on both kinds of site.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  board,
  boardLink,
  cell,
  file,
  KINDS,
  level,
  middle,
  missing,
  movesAre,
  open,
  PACK,
  PHONE,
  press,
  run,
  says,
  swipe,
} from "./harness.js";

const PUZZLES = {
  permute: "tactile",
  slide: "tiles:3x3",
  beads: "beads:Hg==",
  "hex-slide": "hex-flower:2,holes=3",
  jump: "golf-tee",
};

/** Whether a tap has only picked a piece up, once it has had its effect. */
async function isPickedUp(page, done) {
  await page.locator(`.selected, [data-moves]:text-is("${done + 1}")`).waitFor();
  return (await page.locator(".selected").count()) > 0;
}

/** Moves the focus to a cell by the arrow keys alone, trying each from every cell that it meets. */
async function walkTo(page, target) {
  const focused = () => page.evaluate(() => document.activeElement.dataset.cell);
  const there = await middle(cell(page, target));
  if ((await focused()) === undefined) await page.keyboard.press("ArrowUp");
  for (let tries = 0; (await focused()) !== target; tries++) {
    assert(tries < 40, `the arrow keys do not reach cell ${target}`);
    const here = await middle(cell(page, await focused()));
    const vertical = Math.abs(there.y - here.y) > 5 && tries % 5 !== 4;
    const [less, more, axis] = vertical ? ["ArrowUp", "ArrowDown", "y"] : ["ArrowLeft", "ArrowRight", "x"];
    await page.keyboard.press(there[axis] < here[axis] ? less : more);
  }
}

const WAYS = {
  async click(page, move, [from, to], done) {
    if (!to) return press(page, move);
    await cell(page, from).click();
    if (await isPickedUp(page, done)) await cell(page, to).click();
  },
  async drag(page, move, [from, to]) {
    const column = Number(move.at(-1)) - 1;
    const pulls = { up: [6 + column, 3 + column], down: [6 + column, 9 + column], left: [4, 5], right: [4, 3] };
    const [start, end] = to ? [from, to] : pulls[move.replace(/\d/, "")];
    await cell(page, start).dragTo(cell(page, end));
  },
  async keyboard(page, move, [from, to], done, name) {
    if (!to) return page.getByRole("button", { name: move, exact: true }).press("Enter");
    if (name === "slide")
      return page.keyboard.press({ 1: "ArrowRight", "-1": "ArrowLeft", 3: "ArrowDown", "-3": "ArrowUp" }[to - from]);
    await walkTo(page, from);
    await page.keyboard.press("Enter");
    if (!(await isPickedUp(page, done))) return;
    await walkTo(page, to);
    await page.keyboard.press("Space");
  },
};

for (const kind of KINDS) {
  const options = { skip: missing(kind) };

  for (const [name, puzzle] of Object.entries(PUZZLES)) {
    test(`${kind}: ${name} is won by click, drag and keyboard`, options, async (test) => {
      const page = await level(test, kind, name);
      const { moves } = run("solve", puzzle, await board(page));
      for (const way of Object.values(WAYS)) {
        for (const [done, move] of moves.entries()) {
          await way(page, move, move.split("-"), done, name);
          await movesAre(page, done + 1);
        }
        await says(page, `Solved in ${moves.length} moves! It cannot be done in fewer.`);
        await press(page, "Play again");
        await movesAre(page, 0);
      }
    });
  }

  test(`${kind}: a finger taps and swipes, and pushes a line of tiles`, options, async (test) => {
    const page = await level(test, kind, "slide", PHONE);
    await cell(page, 0).tap();
    await movesAre(page, 2);
    await swipe(page, [1, 0]);
    await movesAre(page, 3);
    assert.equal(await board(page), "1 0 3/4 2 5/7 8 6");
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= 375));
  });

  test(`${kind}: undo, redo, restart, hint and solution`, options, async (test) => {
    const page = await level(test, kind, "slide");
    const start = await board(page);
    for (const key of ["ArrowLeft", "ArrowLeft", "z", "z", "y"]) await page.keyboard.press(key);
    await page.locator('[data-board="4 1 3/7 2 5/8 0 6"]').waitFor();
    await press(page, "Hint");
    await says(page, "a total of 8 moves");
    await page.locator(".cell.hinted").click();
    await movesAre(page, 2);
    assert.equal(await board(page), start);
    await press(page, "Restart");
    await press(page, "Show solution");
    await says(page, "That solves it in 6 moves");
    await page.getByRole("link", { name: "‹ All levels" }).click();
    await page.getByRole("heading", { name: "One of each" }).waitFor();
    assert.equal(await page.locator(".stars").count(), 0);
  });

  test(`${kind}: a hint between quick moves is not given for an earlier board`, options, async (test) => {
    const page = await level(test, kind, "slide");
    await page.evaluate(() => {
      for (const key of ["ArrowLeft", "h", "ArrowDown"]) dispatchEvent(new KeyboardEvent("keydown", { key }));
    });
    await movesAre(page, 2);
    await says(page, "Slide tiles into a gap");
    await page.keyboard.press("h");
    await says(page, "You can finish");
  });

  test(`${kind}: keys act on the piece that was clicked`, options, async (test) => {
    const page = await level(test, kind, "permute");
    await cell(page, 7).click();
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.evaluate(() => document.activeElement.dataset.cell), "8");
  });

  test(`${kind}: Back closes a dialog`, options, async (test) => {
    const page = await level(test, kind, "slide");
    await press(page, "New board");
    await page.goBack();
    await page.locator("dialog").waitFor({ state: "detached" });
  });

  test(`${kind}: consent in another tab keeps what was won in this one`, options, async (test) => {
    const page = await level(test, kind, "slide");
    for (const key of ["Down", "Down", "Left", "Up", "Left", "Up"]) await page.keyboard.press(`Arrow${key}`);
    await says(page, "Solved");
    const other = await page.context().newPage();
    await other.goto(page.url().split("#")[0]);
    await press(other, "Keep my progress");
    await page.locator(".consent").first().waitFor({ state: "detached" });
    await page.getByRole("link", { name: "‹ All levels" }).click();
    await page.getByRole("heading", { name: "One of each" }).waitFor();
    assert.equal(await page.locator(".card .stars").count(), 1);
  });

  test(`${kind}: a lost peg game is noticed, and so is a board with no solution`, options, async (test) => {
    const page = await open(test, kind, PACK, boardLink('rules = "jump"\nstart = ".xx.x"', ".xx.x"));
    await cell(page, 2).dragTo(cell(page, 0));
    await says(page, "can no longer be won");
    await press(page, "Take back the mistake");
    await movesAre(page, 0);
    await page.goto(page.url().split("#")[0] + boardLink('rules = "slide"\ngoal = "1 2/3 0"', "2 1/3 0"));
    await says(page, "This board has no solution");
  });

  test(`${kind}: a new board has its par, and its link opens it`, options, async (test) => {
    const page = await level(test, kind, "slide");
    await press(page, "New board");
    await press(page, "Hardest");
    await page.locator('[data-par]:text-is("31")').waitFor();
    await press(page, "Share");
    const link = await page.getByLabel("The link").inputValue();
    const other = await open(test, kind, PACK, new URL(link).hash);
    await other.locator('[data-par]:text-is("31")').waitFor();
    assert.equal(await board(other), await board(page));
  });

  test(`${kind}: a long search leaves the page alive, and can be cancelled`, options, async (test) => {
    const tiles = [...Array(35).keys()].map((tile) => tile + 1);
    const rows = (tiles) => [...tiles, 0].map((tile, cell) => tile + (cell % 6 === 5 ? "\n" : " ")).join("");
    const mixed = [34, 35, ...tiles.slice(0, 33).toReversed()];
    const page = await open(test, kind, PACK, boardLink(`rules = "slide"\ngoal = """${rows(tiles)}"""`, rows(mixed)));
    await press(page, "Hint");
    await press(page, "Cancel");
    await says(page, "Slide tiles into a gap");
    await press(page, "Hint");
    await page.keyboard.press("ArrowDown");
    await movesAre(page, 1);
  });

  test(`${kind}: hints reach a par that is not proved`, options, async (test) => {
    const tiles = [...Array(24).keys()].map((tile) => tile + 1);
    const rows = (tiles) => [...tiles, 0].map((tile, cell) => tile + (cell % 5 === 4 ? "\n" : " ")).join("");
    const source = `rules = "slide"\ngoal = """${rows(tiles)}"""`;
    const page = await open(test, kind, PACK, boardLink(source, rows(tiles)));
    await press(page, "New board");
    await press(page, "Hardest");
    await page.getByText("Unproved par").waitFor();
    await press(page, "Hint");
    await says(page, `a total of ${await page.locator("[data-par]").textContent()} moves, perhaps fewer`);
    await page.locator(".goal").click();
    await page.getByRole("dialog").getByRole("img", { name: "1, 2, 3" }).waitFor();
  });

  test(`${kind}: progress is kept only after consent, and its code moves it`, options, async (test) => {
    const page = await level(test, kind, "slide");
    const stored = (page) => page.evaluate(() => Object.values(localStorage));
    for (const key of ["Down", "Down", "Left", "Up", "Left", "Up"]) await page.keyboard.press(`Arrow${key}`);
    await page.getByRole("link", { name: "Next level" }).click();
    await page.getByRole("heading", { name: "beads" }).waitFor();
    await page.locator(".movable").first().click();
    await movesAre(page, 1);
    assert.deepEqual(await stored(page), []);
    await press(page, "Keep my progress");
    await page.locator(".consent").first().waitFor({ state: "detached" });
    await page.reload();
    await movesAre(page, 1);
    await press(page, "Undo");
    await movesAre(page, 0);
    await press(page, "Settings");
    await page.getByLabel("Theme").selectOption("dark");
    await press(page, "Close");
    await press(page, "Settings");
    const code = await page.getByLabel("Your save code").inputValue();

    const other = await open(test, kind, PACK);
    const load = async (code, answer) => {
      await other.getByLabel("A save code to load").fill(code);
      await (answer === "damaged" ? other.keyboard.press("Enter") : press(other, "Load"));
      await other.getByText(answer).waitFor();
    };
    await press(other, "Settings");
    await load(code, "The code was added");
    await load(code.slice(0, -2), "damaged");
    assert.equal(await other.getByLabel("Your save code").inputValue(), code);
    assert.equal(await other.locator("html").getAttribute("data-theme"), "dark");
    await press(other, "Close");
    await other.getByLabel("3 of 3 stars").waitFor();
    await other.getByRole("link", { name: "Go on playing" }).click();
    await press(other, "Redo");
    await movesAre(other, 1);

    page.on("dialog", (question) => question.accept());
    await press(page, "Delete my progress");
    await page.getByText("Your progress is deleted").waitFor();
    assert.deepEqual(await stored(page), []);
  });

  test(`${kind}: the workshop shows an error in place, and then a census and a game`, options, async (test) => {
    const page = await open(test, kind, PACK, "#/workshop");
    await page.getByLabel("The puzzle file").fill('goal = "1 2 3/4 5 0"\nrules = "slid"');
    await says(page, "Line 2");
    assert.equal(await page.locator(".faulty mark").textContent(), '"slid"');
    await page.getByLabel("The puzzle file").fill('goal = "1 2 3/4 5 0"\nrules = "slide"');
    await page.getByText("360 boards, at most 21 moves from the goal").waitFor();
    await page.reload();
    await page.locator('[data-par]:text-is("12")').waitFor();
    await page.locator(".movable").first().click();
    await page.locator('[data-moves]:not(:text-is("0"))').waitFor();
  });

  test(`${kind}: names and labels stay text`, options, async (test) => {
    const bad = "<img src=x onerror=alert(1)></script>";
    const source = `name = "${bad}"\nrules = "permute"\ngoal = "<b> <i> <u>"\n[moves]\na = { cycles = [[0, 1, 2]] }\n`;
    const texts = `name = "${bad}"\nabout = "${bad}"\n[[puzzles]]\ngroup = "${bad}"`;
    const pack = file(
      "bad.toml",
      `pack = 1\n${texts}\nsource = '''${source}'''\nlevels = [{ board = "<i> <u> <b>", name = "${bad}" }]`,
    );
    for (const link of ["", "#/levels", boardLink(source, "<i> <u> <b>"), boardLink(source, `${bad} <u> <b>`)]) {
      const page = await open(test, kind, [pack], link);
      assert.match(await page.locator("main").textContent(), /<img src|That did not open/);
      assert.equal(await page.locator("main :is(img, script, u)").count(), 0);
    }
  });

  test(`${kind}: the gallery opens a level of every pack`, options, async (test) => {
    const page = await open(test, kind, []);
    const links = await page.locator(".card").evaluateAll((cards) => cards.map((card) => card.href));
    assert.equal(links.length, 13);
    for (const link of links) {
      await page.goto(link);
      await page.locator("section .card").first().click();
      await press(page, "Hint");
      await says(page, "You can finish");
    }
  });
}
