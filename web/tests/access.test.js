import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { ARMOURY, REROLL, ritual, start } from "./common.js";

test("it works from the keyboard, with exact values on focus and on hover", async (t) => {
  const { page, settled } = await start(t, { source: "ritual" });
  const tabTo = async (/** @type {string} */ id) => {
    for (let presses = 0; presses < 80; presses++) {
      await page.keyboard.press("Tab");
      if (await page.evaluate((id) => document.activeElement?.id === id, id)) return;
    }
    assert.fail(`Tab never reaches #${id}`);
  };
  await tabTo("sweep-presence");
  await page.keyboard.press("Enter");
  await tabTo("param-aspect");
  await page.keyboard.press("ArrowLeft");
  await settled();
  await tabTo("plot-0");
  await page.keyboard.press("ArrowRight");
  // The sweep starts at 4, so this is presence 5 with training 1 against aspect 10.
  const exact = (/** @type {number} */ edge) => `${Number((ritual(edge) * 100).toFixed(2))}%`;
  assert.equal(await page.locator("#tip b").textContent(), exact(-4));
  await tabTo("table-0-0");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator("#tip b").textContent(), exact(-3));

  await page.getByRole("button", { name: "Options" }).press("Enter");
  await page.getByLabel("Engine").selectOption("simulate");
  await settled();
  await page.locator("#plot-0 .explained").last().hover();
  assert.match((await page.locator("#tip").textContent()) ?? "", /presence 13.*95% interval/i);
});

test("a user's words are shown as text", async (t) => {
  const words = "<img src=x onerror=boom()> & <b>bold</b>";
  const rule = `title "${words}"\n# ${words}\nfn roll() = d6\nparam side = "${words}" in ["${words}", "b"] "${words}"
let result = if roll() > 3 { side } else { "b" }\noutput result "${words}"`;
  const { page, pick, press, settled, type, tab } = await start(t, { files: { "a&lt;.rules": rule } });
  await pick("a&lt;.rules");
  await type(`output other = result == "${words}!"`);
  await page.locator("#house-mistakes .problem").waitFor();
  await type("");
  await settled();
  await tab("Roll");
  await press("Roll once");
  await page.locator("#story li").first().waitFor();
  for (const place of ["#params", "#tables", "#text", "#measure"]) {
    assert((await page.locator(place).textContent())?.includes(words), place);
  }
  assert.equal(await page.locator('img[src="x"], b:text-is("bold")').count(), 0);
});

/** @param {import("playwright-core").Page} page */
async function violations(page) {
  await page.evaluate(axe.source);
  const found = await page.evaluate(() => Reflect.get(window, "axe").run({ resultTypes: ["violations"] }));
  return found.violations.flatMap((/** @type {import("axe-core").Result} */ { id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
  );
}

test("every tab and the dialog pass the accessibility check", async (t) => {
  const { page, type, tab, sees, press, pick, choose } = await start(t, { files: ARMOURY });
  assert.deepEqual(await violations(page), []);
  await type(REROLL, "text");
  await press("Show the strategy");
  await page.locator("#strategy-0").waitFor();
  assert.deepEqual(await violations(page), []);
  await pick("arms.toml");
  await choose("#measure", "\n");
  await press("Options");
  await type("override fn bonus() = 2");
  assert.deepEqual(await violations(page), []);
  await tab("Cases");
  await tab("Goal");
  await page.locator("#goal").fill(">= 5");
  await press("Find");
  await page.locator("#goal-table").waitFor();
  assert.deepEqual(await violations(page), []);
  await tab("Style");
  await tab("Worth");
  await page.locator("#worth-table").waitFor();
  assert.deepEqual(await violations(page), []);
  await tab("Table");
  await page.getByText("Title, headings and order").click();
  await page.locator("#book-table").waitFor();
  assert.deepEqual(await violations(page), []);
  await tab("Roll");
  await sees("dealt =", "#story");
  assert.deepEqual(await violations(page), []);
  // Figures that are out of date are greyed on purpose, and this tab has none.
  await tab("Strategy");
  await type("override fn bonus() = nothing");
  await tab("Rule");
  assert.deepEqual(await violations(page), []);
  await tab("House rule");
  await press("Save…");
  assert.deepEqual(await violations(page), []);
});

test("the editor and the tabs work from the keyboard, and Tab leaves the editor", async (t) => {
  const { page, typed, sees } = await start(t);
  const focused = () =>
    page.evaluate(() => document.activeElement?.id || document.activeElement?.textContent);
  await page.locator("#text .cm-focused").waitFor();
  await page.keyboard.type("d20");
  assert.match(await typed("text"), /\nd20$/);
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "What can I type?");
  await page.locator("#skip").press("Enter");
  assert.equal(await focused(), "odds-tab");
  await page.keyboard.press("ArrowRight");
  await sees("A goal is met by varying");
});

test("the editor's column widens, and the chart is drawn again to fit", async (t) => {
  const { page, press, settled } = await start(t);
  const widths = () =>
    page.evaluate(() => [
      document.querySelector("#text")?.clientWidth ?? 0,
      Number.parseFloat(document.getElementById("plot-0")?.style.maxWidth ?? ""),
    ]);
  const [editor, chart] = await widths();
  await press("Widen this column");
  await settled();
  const [wider, narrower] = await widths();
  assert(wider > 1.5 * editor && narrower < chart, `${[editor, wider, chart, narrower]}`);
});

test("it fits a laptop, a tablet and a phone, with the chart in sight", async (t) => {
  const { page, sweep, type, pick, settled } = await start(t, { source: "ritual" });
  await sweep("presence", "0..30");
  await type("override fn is_catastrophe(roll) = roll <= 3");
  for (const source of ["ritual", "new", "duel"]) {
    await pick(source);
    for (const [width, height] of [
      [1024, 640],
      [768, 1024],
      [390, 844],
    ]) {
      await page.setViewportSize({ width, height });
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await settled();
      const { spilling, room } = await page.evaluate(() => {
        const parts = [...document.querySelectorAll("html, header, #settings, #middle, #tools")];
        const [plot, middle] = ["#plot-0", "#middle"].map((id) =>
          document.querySelector(id)?.getBoundingClientRect(),
        );
        return {
          spilling: parts
            .filter((part) => part.scrollWidth > part.clientWidth)
            .map((part) => part.id || part.tagName),
          room: Math.min(innerHeight, middle?.bottom ?? 0) - (plot?.top ?? Infinity),
        };
      });
      assert.deepEqual(spilling, [], `${source} at ${width}`);
      assert(room > (width > 400 ? 280 : 80), `${source} at ${width} shows ${room} pixels of its chart`);
    }
  }
});
