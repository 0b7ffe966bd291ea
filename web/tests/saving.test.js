// Save changes only what the user changed, in files that are as the user saw them.

import assert from "node:assert/strict";
import { chmodSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { test } from "node:test";
import { MINE, SERVED, shipped, start } from "./common.js";

const mine = { files: MINE, source: "mine.toml" };
const EDITED = 'extends "leap.rules"\n# From a text editor.\noverride fn roll() = d20\n';

test("an edit on disk comes into the editor, and Save leaves it alone", async (t) => {
  const { write, read, save, typed, text } = await start(t, mine);
  write("mine.rules", EDITED);
  assert.match(await save(), /^Saved/);
  assert.deepEqual([read("mine.rules"), read("mine.toml")], [EDITED, MINE["mine.toml"]]);
  assert.match(await typed(), /From a text editor/);
  assert.equal(await text("#changed"), "");
});

test("a file changed both here and on disk is shown both ways, and either can be chosen", async (t) => {
  const { page, type, write, read, save, press, reload, typed, text } = await start(t, mine);
  await type("override fn roll() = d10");
  write("mine.rules", EDITED);
  await page.locator("#changed").getByText("has changed on disk").waitFor();
  await reload();
  assert.match(await text("#changed"), /mine\.rules has changed on disk/);
  assert.match(await save(), /mine\.rules has changed on disk/);
  assert.deepEqual(await page.locator("#save-news ins").allTextContents(), [
    "# From a text editor.\n",
    "override fn roll() = d20\n",
    "override fn roll() = d10\n",
  ]);
  await press("Keep what is on disk");
  assert.equal(read("mine.rules"), EDITED);
  assert.match(await typed(), /d20/);
  assert.equal(await text("#changed"), "");

  await press("Put in the editor");
  write("mine.rules", `${EDITED}# More.\n`);
  await save();
  // The choice is about the version on show, and covers no later one.
  write("mine.rules", `${EDITED}# Still more.\n`);
  await press("Overwrite with yours");
  await page.locator("#save-news").getByText("Still more").waitFor();
  await press("Overwrite with yours");
  await page.getByText("Saved mine.rules").waitFor();
  assert.equal(read("mine.rules"), 'extends "leap.rules"\noverride fn roll() = d10\n');
});

test("a scenario changed both here and on disk can keep both changes", async (t) => {
  const { page, write, read, save, press } = await start(t, mine);
  await page.getByRole("slider", { name: "Bonus" }).fill("2");
  const edited = MINE["mine.toml"].replace("# Mine.", "# Mine, and better.\ntrials = 500");
  write("mine.toml", edited);
  assert.match(await save(), /mine\.toml has changed on disk/);
  assert.equal(read("mine.toml"), edited);
  await press("Overwrite with yours");
  await page.getByText("Saved mine.rules").waitFor();
  assert.equal(read("mine.toml"), `${edited}\n[set]\nbonus = 2\n`);
});

test("the page's own Save is not taken for a change on disk", async (t) => {
  const { page, type, save, press, reload, text } = await start(t, mine);
  for (const sides of [10, 12]) {
    await type(`override fn roll() = d${sides}`);
    assert.match(await save(), /^Saved/);
    await press("Close");
    await page.getByRole("slider", { name: "Bonus" }).fill(String(sides - 9));
    assert.equal(await text("#notice, #changed"), " ");
    await reload();
    assert.equal(await text("#notice, #changed"), " ");
  }
});

test("another measure costs a scenario none of its charts, comments or permissions", async (t) => {
  const motes = `# My notes.\n${shipped("motes.toml")}`.replace('"4..20"', '"9..10" # dice');
  const { page, settled, save, path, read, press } = await start(t, {
    files: { "motes.toml": motes },
    source: "motes.toml",
  });
  chmodSync(path("motes.toml"), 0o600);
  await page.locator("#measure").selectOption('chance(result == "lost")');
  await press("Chart it");
  await page.locator("#param-pool").fill("9..11");
  await settled();
  assert.match(await save(), /^Saved/);
  const measure = `'chance(result == "lost")'`;
  const kept = motes.replace("9..10", "9..11").replace(/^]$/m, `    ${measure},\n]`);
  const added = `[[charts]]\nname = "odds"\nkind = "heatmap"\nmeasure = ${measure}\nx = "pool"\ny = "cost"\n`;
  assert.equal(read("motes.toml"), `${kept}\n${added}`);
  assert.equal(statSync(path("motes.toml")).mode & 0o777, 0o600);
});

test("a house rule that is all comments is saved", async (t) => {
  const { type, save, read, reload, typed } = await start(t, mine);
  await type("# override fn roll() = d10");
  assert.match(await save(), /^Saved/);
  assert.equal(read("mine.rules"), 'extends "leap.rules"\n# override fn roll() = d10\n');
  assert.match(read("mine.toml"), /mine\.rules/);
  await reload();
  assert.match(await typed(), /# override fn roll\(\) = d10/);
});

test("a page saves nothing into another folder than its own", SERVED, async (t) => {
  const { page, type, stop, serve, path, save, press, read } = await start(t, { source: "ritual" });
  await type("output more = 1");
  mkdirSync(path("other"));
  await stop();
  await serve("other");
  assert.match(await save(), /Nothing was saved.*serving another folder/);
  assert.deepEqual(readdirSync(path("other")), []);
  await stop();
  await serve();
  await press("Save");
  await page.getByText("Saved my-ritual.rules").waitFor();
  assert.match(read("my-ritual.rules"), /more/);
});
