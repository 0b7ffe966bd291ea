// Spreadsheets, goals, worth and the house style.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { ARMOURY, ARMS, HIT, LEAP, shipped, start } from "./common.js";

const leap = { files: { "leap.rules": LEAP }, source: "leap.rules" };
const figures = (/** @type {string[][]} */ rows) => rows.map(([name, figure]) => [name, Number(figure)]);

test("a spreadsheet is dropped in, matched to parameters, filtered, measured and saved", async (t) => {
  const bench = await start(t);
  const { page, type, drop, text, choose, rows, fill, press, sees, save, run, path } = bench;
  await type(HIT, "text");
  assert.match(await drop("notes.txt", "Words."), /Nothing was added.*\.xlsx/);
  assert.match(await drop("arms.csv", ARMS), /as arms\.csv/);
  assert.deepEqual(readdirSync(path("")), ["arms.csv"]);
  assert.match(await text("#notes"), /Cases tab/);
  assert.doesNotMatch(await text("#results"), /\[sheet\]/);
  await choose('[aria-label="Dice sets"]', "damage");
  const ranked = [
    ["Maul", 7],
    ["Sword", 4.5],
    ["Dagger", 2.5],
  ];
  assert.deepEqual(figures(await rows("table-0-0")), ranked);
  assert.match(await text("#row-damage"), /Set by the cases/);
  await fill("#sheet-where", 'case != "Dagger"');
  await fill("#called-2", "price");
  await choose("#measure", "\n");
  await page.getByLabel("Your own measure").fill("mean(dealt) / price");
  await page.getByLabel("Call it").fill("Value");
  await press("Use it");
  await sees("Value", "#tables");
  assert.deepEqual(
    figures(await rows("table-0-0")).map(([, figure]) => figure),
    [0.5, 0.5],
  );
  assert.match(await save("arms"), /^Saved/);
  assert.match(String(run("odds", "arms.toml")), /Maul.*0\.5/);
});

test("a column becomes a new parameter, and a newer copy of the sheet keeps the matching", async (t) => {
  const files = Object.fromEntries(Object.entries(ARMOURY).map(([name, text]) => [`game/${name}`, text]));
  const { choose, typed, drop, rows, read, text } = await start(t, { files, source: "game/arms.toml" });
  await choose("#kind", "bars");
  await drop("arms.csv", ARMS.replace("2d6", "3d6"));
  await choose('[aria-label="Dice sets"]', "damage");
  assert.match(await drop("arms.csv", ARMS.replace("2d6", "4d6")), /as arms-2\.csv/);
  assert.match(read("arms.csv"), /3d6/);
  assert.deepEqual(figures(await rows("table-0-0"))[0], ["Maul", 14]);
  await choose('[aria-label="Price (gold) sets"]', "\n");
  assert.match(await typed("text"), /\nparam price_gold = 2\nfn bonus/);
  assert.match(await text("#row-price_gold"), /Set by the cases/);
});

test("Goal varies what the cases set, and its table is whole", async (t) => {
  const names = ["spell-prices.toml", "spells.csv"];
  const files = Object.fromEntries(names.map((name) => [name, shipped(`balancing/${name}`)]));
  files["spells.csv"] = files["spells.csv"].split("\n").slice(0, 3).join("\n");
  const { page, tab, press, rows, run } = await start(t, {
    files,
    source: names[0],
    width: 1024,
    height: 640,
  });
  await tab("Goal");
  await page.locator("#vary").selectOption("cost");
  await page.locator("#over").fill("1..9");
  await page.locator("#goal").fill("median(turns) = tier");
  await press("Find");
  await page.locator("#goal-table").waitFor();
  const [name, values] = (await rows("goal-table"))[0];
  const tuned = String(run("tune", names[0], "--vary", "cost=1..9", "--goal", "median(turns) = tier"));
  assert.match(tuned, new RegExp(`${name} +${values} `));
  assert(await page.locator("#goal-table").evaluate((frame) => frame.scrollWidth <= frame.clientWidth));
  await page.locator("#vary").selectOption("pool");
  await page.locator("#vary").selectOption("cost");
  assert.equal(await page.locator("#over").inputValue(), "1..9");
});

test("Goal finds the best value, with progress and Stop", async (t) => {
  // Simulating this takes many minutes, so Stop is there to be pressed however quick the machine.
  const files = { "leap.rules": `${LEAP}let tries = 1\nwhile d100 > 1 { tries += 1 }\noutput tries\n` };
  const { page, tab, press, rows, sees, choose } = await start(t, { ...leap, files });
  await tab("Goal");
  await page.locator("#goal").fill("success <= 70%");
  await page.locator("#best").selectOption("maximize");
  await press("Find");
  await page.locator("#goal-table").waitFor();
  assert.deepEqual((await rows("goal-table"))[0].slice(0, 2), ["2", "66.67%"]);
  await page.locator("#goal").fill("success >= 60%");
  await press("Options");
  await choose("#engine", "simulate");
  await page.locator("#trials").selectOption("100000000");
  await press("Find");
  await page.locator("#goal-answer progress[value]").waitFor();
  await press("Stop");
  await sees("Stopped. This answer is out of date", "#goal-answer");
});

test("Worth gives each step's change, and counts it in another parameter", async (t) => {
  const { page, tab, rows, sees, download } = await start(t, leap);
  await tab("Worth");
  await page.locator("#plot-worth").waitFor();
  const wet = async () => (await rows("worth-table")).find(([step]) => step === "wet on");
  assert.deepEqual(await wet(), ["wet on", "16.67%", "−16.67"]);
  await page.locator("#unit").selectOption("bonus");
  await sees("Worth in bonus", "#worth-table");
  assert.match((await wet())?.[3] ?? "", /^−1/);
  assert.match(await download("Download the table as CSV"), /Wet on.*16\.67/);
});

test("Worth and Roll are of the case that is picked", async (t) => {
  const { page, tab, sees, type } = await start(t, { files: ARMOURY, source: "arms.toml" });
  await tab("Worth");
  await sees(/Sword is 4\.5/, "#worth-table");
  await page.getByRole("combobox", { name: "Case" }).selectOption("Maul");
  await sees(/Maul is 7/, "#worth-table");
  await type("override fn bonus() = 100");
  await tab("Roll");
  await page.locator("#roll-at-case").selectOption("Dagger");
  await sees(/^1d4 rolls|d4.* rolls/, "#story");
  await sees(/^dealt = 10[1-4]$/, "#story");
});

test("a column takes over a parameter that was set or swept, and gives it back", async (t) => {
  const { sweep, fill, drop, rows, text, choose, press, value } = await start(t, leap);
  await fill("#number-bonus", "-1");
  await sweep("bonus", "1,3");
  await drop("leapers.csv", "Name,Bonus\nAda,2\nBo,0\n");
  assert.equal(await text("#problems"), "");
  assert.deepEqual(await rows("table-0-0"), [
    ["Ada", "66.67%"],
    ["Bo", "33.33%"],
  ]);
  await choose("#sheet-file", "");
  assert.equal(await text("#headline b, #notice"), " 16.67%");
  await press("Sweep Bonus");
  assert.equal(await value("#param-bonus"), "1,3");
});

test("Goal says what it lacks", async (t) => {
  const { tab, sees, type, press } = await start(t);
  await tab("Goal");
  await sees("this rule has none", "#goal-panel");
  await type(LEAP, "text");
  await press("Find");
  await sees("there is no goal yet", "#goal-answer");
});

test("the house style, a style file and a dropped font reach the chart and the saved scenario", async (t) => {
  const files = { ...leap.files, "book.toml": 'ink = "#203040"\n' };
  const { tab, sweep, fill, choose, drop, download, save, read, text, run } = await start(t, {
    ...leap,
    files,
  });
  await sweep("bonus", "0..1");
  await tab("Style");
  await fill("#style-colors", "#8a1c1c, cmyk(90, 40, 20, 30)");
  await choose("#style-from", "book.toml");
  const plain = await download("Download the chart as SVG");
  for (const colour of ["#8a1c1c", "#203040"]) assert(plain.toLowerCase().includes(colour), colour);
  assert.match(await drop("fake.ttf", "No font."), /Nothing was added.*not a TrueType/);
  await drop(
    "Book.ttf",
    readFileSync(new URL("../../assets/fonts/SourceSerifPro-Regular.ttf", import.meta.url)),
  );
  assert.match(await download("Download the chart as PDF"), /SourceSerifPro/);
  assert.equal(await text("#problems"), "");
  await save("mine");
  assert.match(read("mine.toml"), /colors = \["#8a1c1c", "cmyk\(90, 40, 20, 30\)"\].*font = "Book.ttf"/s);
  run("check", "mine.toml");
});

test("a table for the book follows the odds, and is set, downloaded and saved", async (t) => {
  const { page, tab, sweep, rows, sees, fill, choose, download, save, run, read, press, text } = await start(
    t,
    leap,
  );
  await sweep("bonus", "0..1");
  await press("Sweep Wet");
  await tab("Table");
  await sees("16.67%", "#book-table");
  await choose("#table-decimals", "0");
  await page.getByText("Title, headings and order").click();
  await fill("#table-label-bonus", "Run-up");
  await fill("#table-title", "Leaping");
  await sees("Leaping", "#book-table");
  assert.deepEqual(await rows("book-table"), [
    ["0", "33%", "17%"],
    ["1", "50%", "33%"],
  ]);
  const markdown = await download("Download the book's table as MD");
  assert.match(markdown, /Leaping.*Run-up/s);
  assert.match(await download("Download the book's table as PDF"), /^%PDF/);
  await save("mine");
  await press("Close");
  run("run", "mine.toml");
  assert.equal(read("reports/mine/tables/chance-success-table.md"), markdown);

  await press("Sweep Wet");
  await sees("leaves out the table", "#problems");
  assert.doesNotMatch(await text("#method"), /out of date/);
  await tab("Table");
  await sees("Sweep", "#table-answer");
});
