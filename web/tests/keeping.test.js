// Typed text is never dropped without a word.

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import { LEAP, MINE, SERVED, start } from "./common.js";

test("a reload, or a look at another rule, loses neither the view nor unsaved text", async (t) => {
  const { page, pick, sweep, settled, rows, press, type, typed } = await start(t, {
    files: { "leap.rules": LEAP },
  });
  await pick("leap.rules");
  await sweep("bonus", "0..2");
  await page.getByRole("switch", { name: "Wet" }).check();
  await type("output half = ", "house", false);
  await page.reload();
  await settled();
  await pick("spell");
  await pick("leap.rules");
  assert.equal(await typed(), "output half = ");
  assert(await page.locator("#lagging").isVisible());
  assert.deepEqual(await rows("table-0-0"), [
    ["0", "16.67%"],
    ["1", "33.33%"],
    ["2", "50.00%"],
  ]);

  page.once("dialog", (dialog) => dialog.accept());
  await press("Start over");
  await settled();
  assert.equal(await typed(), "");
  assert(!(await page.getByRole("switch", { name: "Wet" }).isChecked()));
});

const D10 = "override fn roll() = d10";

test("a slider in one tab leaves the text that was typed in another", async (t) => {
  const first = await start(t, { files: MINE, source: "leap.rules" });
  const second = await first.newTab("leap.rules");
  await first.type(D10);
  await second.page.getByRole("slider", { name: "Bonus" }).fill("2");
  await first.reload();
  assert.equal(await first.typed(), D10);
  await first.page.close();
  await second.page.getByRole("slider", { name: "Bonus" }).fill("3");
  assert.equal(await (await first.newTab("leap.rules")).typed(), D10);
});

test("two tabs each keep their own text, and offer the other's", async (t) => {
  const first = await start(t, { files: MINE, source: "leap.rules" });
  await first.type(D10);
  const second = await first.newTab("leap.rules");
  await second.type("override fn roll() = d12");
  await first.reload();
  assert.equal(await first.typed(), D10);
  await first.page.close();
  await second.reload();
  assert.equal(await second.typed(), "override fn roll() = d12");
  await second.press("Put in the editor");
  assert.equal(await second.typed(), D10);
  assert.equal(await second.text("#unsaved pre"), "override fn roll() = d12");

  second.page.once("dialog", (dialog) => dialog.accept());
  await second.press("Throw away");
  await second.reload();
  assert(!(await second.page.locator("#unsaved").isVisible()));
});

test("a reload while the house rule has a mistake keeps the text, and the rule's place", async (t) => {
  const { type, save, press, reload, typed, text } = await start(t, { files: MINE, source: "mine.toml" });
  await type(D10);
  await save();
  await press("Close");
  await type(`${D10} +`);
  await reload();
  assert.equal(await typed(), `${D10} +`);
  assert.equal(await text("#headline b"), "33.33% 60.00%");
  assert.match(await text("#method"), /out of date/);
});

test("a reload while the scenario's file has a mistake leaves the text in sight", async (t) => {
  const { page, type, write, reload, typed, text } = await start(t, { files: MINE, source: "mine.toml" });
  await type(D10);
  write("mine.toml", `${MINE["mine.toml"]}[sweep`);
  await reload();
  assert(await page.locator("#house").isVisible());
  assert.equal(await typed(), D10);
  write("mine.toml", MINE["mine.toml"]);
  await page.locator("#headline b").first().waitFor();
  assert.equal(await text("#headline b"), "33.33% 60.00%");
  assert.equal(await text("#changed"), "");
});

test("the text of a scenario that is renamed on disk can be taken up again", async (t) => {
  const { page, type, path, reload, pick, press, settled, typed, text } = await start(t, {
    files: MINE,
    source: "mine.toml",
  });
  await type(D10);
  renameSync(path("mine.toml"), path("renamed.toml"));
  await page.locator("#problems").getByText("mine.toml").waitFor();
  assert.equal(await typed(), D10);
  await reload();
  await pick("renamed.toml");
  assert.match(await text("#unsaved"), /mine\.toml, which is gone from the folder/);
  await press("Put in the editor");
  await settled();
  assert.equal(await typed(), D10);
  assert.equal(await text("#headline b"), "33.33% 60.00%");
});

test("what version 0.1.0 left in the browser opens whole", SERVED, async (t) => {
  const { page, newTab } = await start(t, { files: MINE });
  await page.evaluate(async (house) => {
    const ask = async (/** @type {string} */ name, body = {}) => {
      const headers = { "content-type": "application/json" };
      return (await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(body) })).json();
    };
    const { files, more, rule_file, ...opened } = await ask("open", { view: { source: "mine.toml" } });
    const record = { opened, view: { ...opened, house, set: { bonus: "1" } } };
    localStorage.setItem(`sortilege:${(await ask("catalog")).folder}:view:mine.toml`, JSON.stringify(record));
  }, D10);
  const { typed, text } = await newTab("mine.toml");
  assert.equal(await typed(), D10);
  assert.equal(await text("#headline b"), "50.00% 70.00%");
  assert.equal(await text("#changed"), "");
});
