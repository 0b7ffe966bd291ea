// Rules in which a player chooses.

import assert from "node:assert/strict";
import { test } from "node:test";
import { REROLL, start } from "./common.js";

test("a rule with choices says that it assumes best play, and shows it for any cell", async (t) => {
  const { page, type, tab, text, sees, press, rows, sweep, download } = await start(t);
  assert(await page.locator("#assumed").isHidden());
  await tab("Strategy");
  await sees("no choice", "#strategy-panel");
  await tab("Odds");
  await type(REROLL, "text");
  assert.equal(await text("#headline b"), "4.25");
  await sees("Figures assume best play, for the highest mean of face.", "#assumed");
  await press("Show the strategy");
  await sees("That is 4.25", "#strategy-answer");
  assert(await page.locator("#choiceless").isHidden());
  assert.deepEqual(
    (await rows("strategy-0")).map((row) => row.slice(0, 2)),
    [
      ["1..3", "reroll"],
      ["4..6", "keep"],
    ],
  );
  await sweep("rerolls", "0..2");
  await page.locator("#strategy-at-rerolls").selectOption("2");
  await sees("That is 4.67", "#strategy-answer");
  assert.match(await download("Download the strategy as CSV"), /^2,5\.\.6,.*,keep,/m);
  for (const name of ["Worth", "Table"]) {
    await tab(name);
    await sees("assume best play", `#${name.toLowerCase()}-answer`);
  }
});

test("the editor colours and completes the words of a choice", async (t) => {
  const { page, type, text, typed, sees } = await start(t);
  await type(REROLL, "text");
  assert.match(await text("#text .tok-keyword"), /choose .*maximize/);
  await page.keyboard.press("Control+End");
  await page.keyboard.type("minim");
  await sees("minimize", ".cm-tooltip-autocomplete");
  await page.keyboard.press("Tab");
  assert.match(await typed("text"), /\nminimize$/);
});
