// What the user chose stays chosen, and one broken part of a view blocks no other.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LEAP, shipped, start } from "./common.js";

const TOTAL = `${LEAP}output total = d6 + bonus\n`;
const leap = { files: { "leap.rules": TOTAL }, source: "leap.rules" };

test("a chart whose `where` picks nothing leaves the others on show", async (t) => {
  const files = { "motes.toml": shipped("motes.toml") };
  const { fill, text, value, choose, page, press, settled } = await start(t, { files, source: "motes.toml" });
  assert.equal(await value("#measure"), "turns");
  await fill("#param-pool", "11..20");
  assert.match(await text("#problems"), /leaves out the chart waiting/);
  assert.doesNotMatch(await text("#method"), /out of date/);
  await choose("#measure", "chance(turns <= 3)");
  assert.equal(await value("#kind"), "saved");
  assert.match((await page.locator(".plot img").getAttribute("alt")) ?? "", /3/);
  await press("Reset Pool");
  await settled();
  assert.deepEqual([await value("#param-pool"), await text("#problems")], ["4..20", ""]);
});

test("renaming a measured output leaves the odds, and the measure comes back with the name", async (t) => {
  const toml = 'rule = "leap.rules"\nengine = "exact"\nmeasures = ["total"]\n[sweep]\nbonus = "0..1"\n';
  const files = { ...leap.files, "leap.toml": toml };
  const { type, text, value, choose, rows } = await start(t, { files, source: "leap.toml" });
  for (const kind of ["saved", "line"]) {
    await choose("#kind", kind);
    await type(TOTAL.replace("output total", "output reach"), "text");
    assert.match(await text("#problems"), /leaves out the measure total/);
    assert.match(String(await rows("table-0-0")), /33\.33%.*50\.00%/);
    await type(TOTAL, "text");
    assert.deepEqual([await value("#measure"), await text("#problems")], ["total", ""]);
  }
});

test("Measure and Chart leave each other alone, and reopen as they were saved", async (t) => {
  const { choose, value, sweep, save, press, text, page, newTab } = await start(t, leap);
  await sweep("bonus", "0..1");
  await choose("#kind", "at-least");
  await choose("#measure", "mean(total)");
  assert.equal(await value("#kind"), "at-least");
  assert.match(await text("#measures-table"), /3\.5.*4\.5/);
  await choose("#kind", "line");
  assert.equal(await value("#measure"), "mean(total)");
  await save("mine");
  await press("Close");
  await page.evaluate(() => localStorage.clear());
  assert.equal(await (await newTab("mine.toml")).value("#measure"), "mean(total)");
});

test("a typed measure has a name and stays in the list, and a typed range comes back", async (t) => {
  const { page, choose, value, sweep, save, press, text, sees, settled, read } = await start(t, leap);
  await choose("#measure", "\n");
  await page.getByLabel("Your own measure").fill("chance(totl >= 6)");
  await page.getByLabel("Call it").fill("Far");
  await press("Use it");
  await sees("did you mean total?", "#measure-news");
  await page.getByLabel("Your own measure").fill("chance(total >= 6)");
  await press("Use it");
  await sees("16.67%", "#headline");
  assert.match(await text("#headline"), /Far/);
  await choose("#measure", "mean(total)");
  await sweep("bonus", "1,3");
  await press("Sweep Bonus");
  await press("Sweep Bonus");
  await settled();
  assert.equal(await value("#param-bonus"), "1,3");
  await choose("#measure", "chance(total >= 6) as Far");
  await save("mine");
  assert.match(read("mine.toml"), /measures = \["chance\(total >= 6\) as Far"\]/);
});

test("Reset goes back to the scenario's value", async (t) => {
  const toml = 'rule = "leap.rules"\nengine = "exact"\n[set]\nbonus = 2\n';
  const files = { ...leap.files, "leap.toml": toml };
  const { page, fill, press, value } = await start(t, { files, source: "leap.toml" });
  assert(await page.getByRole("button", { name: "Reset Bonus" }).isHidden());
  await fill("#number-bonus", "4");
  await press("Reset Bonus");
  assert.equal(await value("#number-bonus"), "2");
});

test("`shaping` opens on what varies", async (t) => {
  const { value, sweep, text, rows } = await start(t, { source: "shaping" });
  assert((await rows("table-0-0")).length > 3);
  await sweep("pool", "6..8");
  assert.deepEqual([await value("#measure"), await text("#problems")], ["mean(turns)", ""]);
});

test("a slider reaches the values that matter, and a box shows all its digits", async (t) => {
  const { page, fill } = await start(t, { source: "spell" });
  assert(Number(await page.locator("#param-range").getAttribute("max")) >= 60);
  await fill("#number-range", "10000");
  assert(await page.locator("#number-range").evaluate((box) => box.scrollWidth <= box.clientWidth));
});
