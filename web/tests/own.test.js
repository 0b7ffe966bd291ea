// A game of the user's own: from nothing, in the editor, to files.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LEAP, MINE, percent, start } from "./common.js";

test("the first screen gives the odds of dice, of several mechanics, and of a whole rule", async (t) => {
  const { page, type, text, sees, rows, fill, reload, typed } = await start(t);
  for (const group of ["Children of Fire", "Exalted", "Feng Shui", "Examples"]) await sees(group, "#library");
  await type("4d6kh3", "text");
  // 15,869 over 1,296.
  assert.match(await text("#headline b"), /^12\.24/);
  await type("d4\n\n# Bigger.\n2d6 as Greatsword\nd20 # swingy", "text");
  assert.deepEqual((await text("#headline b")).split(" ").map(Number), [2.5, 7, 10.5]);
  assert.match(await text("#headline"), /Greatsword/);
  await type("d4\n2d6 +\nd20", "text");
  await sees("Line 2", "#text-mistakes");
  assert.match(await text("#method"), /out of date/);
  await type(LEAP, "text");
  await fill("#number-bonus", "1");
  assert.equal(await text("#headline b"), percent(3 / 6));
  await reload();
  assert.equal(await typed("text"), LEAP);
  assert.equal((await rows("table-0-0")).length, 2);
  await page.locator('#library a[href$="death-saves"]').click();
  await sees("output", "#text");
  await page.locator("#plot-0").waitFor();
});

test("the editor colours, numbers, completes and undoes", async (t) => {
  const { page, typed, text, tab, press, sees, type } = await start(t, { source: "ritual" });
  await page.getByRole("textbox", { name: "House rule" }).click();
  await page.keyboard.type("output more = pres");
  await sees("presence", ".cm-tooltip-autocomplete");
  await page.keyboard.press("Tab");
  assert.equal(await typed(), "output more = presence");
  assert.equal(await text("#house .tok-keyword"), "output");
  await press("preparation(productive)");
  assert.match(await typed(), /\noverride fn preparation/);
  await page.keyboard.press("Control+z");
  assert.equal(await typed(), "output more = presence");
  await tab("Rule");
  await sees(/^12$/, "#sources .cm-lineNumbers");

  await type(`${"# A note.\n".repeat(150)}output more = nothing`);
  const inView = (/** @type {Element} */ it) => it.getBoundingClientRect().bottom < innerHeight;
  assert(await page.locator("#house-mistakes").evaluate(inView));
  await tab("Style");
  await press("Show the mistake");
  await sees("nothing", "#house .cm-lintRange-error");
});

test("a rule in the folder is edited as itself, even from a broken state, and saved alone", async (t) => {
  const files = { "leap.rules": "output success = d6 >= goal\r\n" };
  const { type, text, save, read, sees, press, value } = await start(t, { files, source: "leap.rules" });
  await sees("Line 1", "#text-mistakes");
  await type("param goal = 4\noutput success = d6 >= goal\n", "text", false);
  await sees(percent(3 / 6), "#headline");
  assert.match(await save("", "Save the rule alone"), /^Saved leap\.rules\./);
  assert.equal(read("leap.rules"), "param goal = 4\r\noutput success = d6 >= goal\r\n");
  await press("Close");
  assert.deepEqual([await value("#source"), await text("#changed")], ["leap.rules", ""]);
});

test("a rule's own text that also changed on disk is not overwritten unasked", async (t) => {
  const { type, write, save, read, press, typed } = await start(t, { files: MINE, source: "mine.toml" });
  const [mine, theirs] = ["d10", "d12"].map((die) => MINE["leap.rules"].replace("d6", die));
  await type(mine, "text");
  write("leap.rules", theirs);
  assert.match(await save(), /leap\.rules has changed on disk/);
  await press("Keep what is on disk");
  assert.deepEqual([read("leap.rules"), await typed("text")], [theirs, theirs]);
  await press("Put in the editor");
  assert.equal(await typed("text"), mine);
});

test("typed dice and typed rules are saved, and the page moves to what was saved", async (t) => {
  const { page, type, save, press, value, typed, run, sees, pick, text } = await start(t);
  await type("d4\n2d6 as Greatsword\n", "text");
  assert.match(await save("dice"), /Saved dice\.toml/);
  await press("Close");
  assert.deepEqual([await value("#source"), await typed("text")], ["dice.toml", "d4\n2d6 as Greatsword\n"]);
  assert.match(String(run("odds", "dice.toml")), /Greatsword/);
  await pick("new");
  await type(LEAP, "text");
  await type("output twice = 2 * bonus");
  assert.match(await save("leap"), /Saved leap\.rules, leap-house\.rules and leap\.toml/);
  await press("Close");
  run("check", "leap.toml");
  assert.deepEqual([await typed("text"), await typed()], [LEAP, "output twice = 2 * bonus\n"]);
  assert(await page.locator("#unsaved").isHidden());

  await page.evaluate(() => history.back());
  await sees("Type dice");
  await page.evaluate(() => history.back());
  await sees("Greatsword", "#headline");
  assert.equal(await text("#problems"), "");
});

test("saving under the rule's own name leaves the editor working", async (t) => {
  const { type, save, press, text, read, pick } = await start(t, { files: MINE, source: "leap.rules" });
  assert.match(await save("leap"), /^Saved leap\.toml/);
  await press("Close");
  await type("override fn roll() = d8");
  assert.equal(await text("#headline b"), "33.33% 50.00%");
  assert.match(await save(), /^Saved/);
  assert.equal(read("leap.rules"), MINE["leap.rules"]);
  await press("Close");
  await pick("ritual");
  await type("output more = 1");
  assert.match(await save("ritual"), /^Saved/);
  await press("Close");
  await type("output more = 2");
  assert.equal(await text("#house-mistakes, #problems"), " ");
});
