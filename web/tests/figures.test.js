// A figure belongs to the text and settings on screen, or is marked as old.

import assert from "node:assert/strict";
import { test } from "node:test";
import { MINE, SERVED, shipped, start } from "./common.js";

const leap = { files: MINE, source: "leap.rules" };

/** @param {Awaited<ReturnType<typeof start>>} bench */
async function askGoal({ page, press }) {
  await page.getByRole("tab", { name: "Goal" }).click();
  await page.getByRole("textbox", { name: "Goal" }).fill("success >= 60%");
  await press("Find");
  await page.locator("#goal-answer").getByText("2..5").waitFor();
}

/**
 * Waits until the goal's answer, and then the odds, say that they are old, or do not.
 * @param {Awaited<ReturnType<typeof start>>} bench
 * @param {"visible" | "hidden"} state
 */
async function markedOld({ page, tab, settled }, state) {
  await tab("Goal");
  await page.locator('#goal-answer[aria-busy="false"]').waitFor();
  await page.getByText("This answer is out of date").waitFor({ state });
  await tab("Odds");
  await page.getByText("These figures are out of date").waitFor({ state });
  if (state === "hidden") await settled();
}

test("a function that is pressed and left unedited changes nothing", async (t) => {
  const { page, settled, text, typed } = await start(t, { source: "talisman" });
  assert.equal(await text("#headline b"), "21.58%");
  await page
    .locator("#functions")
    .getByRole("button", { name: /^verdict/ })
    .click();
  await settled();
  assert.match(await typed(), /^override fn verdict/);
  assert.equal(await text("#headline b"), "21.58% 21.58%");
});

test("odds and goals are marked as old while the house rule has a mistake, and can still be downloaded", async (t) => {
  const bench = await start(t, leap);
  const { type, text } = bench;
  await askGoal(bench);
  /** @type {[string, "visible" | "hidden"][]} */
  const steps = [
    ["override fn roll() = d8 +", "visible"],
    ["override fn roll() = d8", "hidden"],
    ["override fn roll() = d10 +", "visible"],
  ];
  for (const [house, state] of steps) {
    await type(house);
    await markedOld(bench, state);
  }
  assert.match(await bench.download("Download the table as CSV"), /33\.33%.*50\.00%/s);
  assert.match(await text("#notice"), /without your latest edit/);
  assert.equal(await text("#headline b"), "33.33% 50.00%");
});

test(
  "they are marked as old while the server is away, and follow the files when it is back",
  SERVED,
  async (t) => {
    const bench = await start(t, leap);
    const { stop, serve, write, text } = bench;
    await askGoal(bench);
    await stop();
    await markedOld(bench, "visible");
    write("leap.rules", MINE["leap.rules"].replace("d6", "d8"));
    await serve();
    await markedOld(bench, "hidden");
    assert.equal(await text("#headline b"), "50.00%");
    assert.match(await text("#goal-answer"), /1\.\.5/);
  },
);

test("they are marked as old during a drag that outruns the answers", SERVED, async (t) => {
  const { page, text } = await start(t, leap);
  // No answer comes, however quick the machine.
  await page.route("**/api/results*", () => {});
  const drag = await page.locator("#param-bonus").evaluateHandle((/** @type {HTMLInputElement} */ slider) =>
    setInterval(() => {
      slider.value = slider.value === "1" ? "2" : "1";
      slider.dispatchEvent(new Event("input"));
    }, 20),
  );
  await page.locator(".stale #figures").waitFor();
  assert.match(await text("#method"), /out of date/);
  await drag.evaluate((timer) => clearInterval(timer));
});

test("after an edit on disk, the controls, the figures and a download agree", async (t) => {
  const { page, write, text, download, settled } = await start(t, { files: MINE, source: "mine.toml" });
  write("leap.rules", MINE["leap.rules"].replace("bonus = 0", "bonus = 2"));
  await page.getByText("Changed on disk, and read afresh: leap.rules").waitFor();
  await settled();
  assert.equal(await page.getByLabel("Bonus, typed").inputValue(), "2");
  assert.equal(await text("#headline b"), "66.67% 75.00%");
  assert.match(await download("Download the table as CSV"), /66\.67%.*75\.00%/s);
});

test("a title that was written for other settings is left off the chart and its download", async (t) => {
  const { page, fill, settled, text, download, save } = await start(t, {
    files: { "duel.toml": shipped("duel.toml") },
    source: "duel.toml",
  });
  const title = async () => (await page.locator(".plot img").getAttribute("alt")) ?? "";
  assert.match(await title(), /Action Value 15/);
  await fill("#number-av", "18");
  await settled();
  assert.doesNotMatch(await title(), /Action Value 15/);
  assert.match(await text("#problems"), /titles are left off/);
  assert.doesNotMatch(await download("Download the chart as SVG"), /Action Value 15/);
  assert.match(await save(), /check in the file.*Action Value 15/);
});

test("a slider that beats the house rule's own default says so", async (t) => {
  const { page, type, settled, press, text } = await start(t, leap);
  await type("override param bonus = 3");
  assert.equal(await text("#headline b"), "33.33% 83.33%");
  await page.getByRole("slider", { name: "Bonus" }).fill("1");
  await settled();
  assert.match(
    await text("#problems"),
    /bonus is set for every rule, so its default of 3 in house has no effect/,
  );
  await press("Reset Bonus");
  await settled();
  assert.equal(await text("#problems"), "");
});

test("Roll once plays the rule in the editor, wherever it stands among the variants", async (t) => {
  const files = { ...MINE, "mine.toml": `${MINE["mine.toml"]}[variants.last]\nset = { bonus = 1 }\n` };
  const { page, type, press, tab, sees } = await start(t, { files, source: "mine.toml" });
  await type("override fn roll() = 3d[7]");
  await tab("Roll");
  await press("Roll once");
  await sees("7, 7, 7", "#story");
  await page.locator("#roll-at-variant").selectOption("last");
  await sees(/^d6 rolls/, "#story");
});

test("a message counts lines as the editor does", async (t) => {
  const { type, text } = await start(t, leap);
  await type("# One\nfn extra() = 1\nfn extra() = 2");
  assert.deepEqual((await text("#house-mistakes")).match(/line \d/gi), ["Line 3", "line 2"]);
});
