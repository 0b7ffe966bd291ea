import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, workbench } from "./harness.js";

const browser = await launch();
after(() => browser.close());

/**
 * @param {import("node:test").TestContext} t
 * @param {Parameters<typeof workbench>[1]} [options]
 */
async function start(t, options) {
  const bench = await workbench(browser, options);
  t.after(bench.close);
  return bench;
}

/**
 * The chance of success in `ritual`, by counting every roll: an oracle that shares nothing with the program.
 * @param {number} edge The sorcerer's bonuses less the celestial's.
 */
function ritual(edge) {
  const sums = Array.from({ length: 100 }, (_, roll) => 2 + (roll % 10) + Math.floor(roll / 10));
  const wins = sums.flatMap((own) => sums.filter((other) => own > 2 && own + edge > other));
  return wins.length / 10_000;
}

const percent = (/** @type {number} */ chance) => `${(chance * 100).toFixed(2)}%`;
const LEAP = "param bonus = 0 in -5..5\nparam wet = false\noutput success = d6 + bonus - wet >= 5\n";

test("the whole job: sweep, write a house rule, mend it, compare, download, save and run", async (t) => {
  const { page, pick, sweep, settled, rows, press, read, run } = await start(t);
  await pick("ritual");
  assert.equal(await page.locator("#headline b").textContent(), percent(ritual(-2)));
  await sweep("presence", "4..12");
  await sweep("aspect", "5..20");
  await page.getByRole("slider", { name: "Components" }).fill("10");
  await settled();
  // Training adds 1, and the four surplus components 4.
  const grid = (/** @type {number} */ bonus) =>
    Array.from({ length: 9 }, (_, column) => percent(ritual(4 + column + bonus - 11)));
  const atEleven = async (/** @type {string} */ id) =>
    (await rows(id)).find(([aspect]) => aspect === "11")?.slice(1);
  assert.deepEqual(await atEleven("table-0-0"), grid(5));

  const editor = page.getByRole("textbox", { name: "House rule" });
  await editor.fill("# No more than 2.\noverride fn preparation(productive) = min(base(prodcutive), 2)");
  await page.getByText("did you mean productive?").waitFor();
  assert.equal(await page.locator("#backdrop > :nth-child(2).wrong mark").textContent(), "prodcutive");
  await press("Line 2");
  await page.keyboard.type("productive");
  await settled();
  assert.equal(await page.locator("#mistakes").textContent(), "");

  assert.deepEqual(await atEleven("table-0-0"), grid(5));
  assert.deepEqual(await atEleven("table-0-1"), grid(3));
  assert.equal((await atEleven("table-1-0"))?.[0], `−${((ritual(-2) - ritual(-4)) * 100).toFixed(2)}`);
  assert.match((await page.locator("#findings").textContent()) ?? "", /house lowers/);
  assert.equal(await page.locator(".plot img").count(), 2);
  assert(
    await page
      .locator(".plot img")
      .first()
      .evaluate((/** @type {HTMLImageElement} */ image) => image.naturalWidth > 0),
  );

  await press("Roll once");
  await page
    .locator("#story")
    .getByText(/2d10 rolls \d+, \d+/)
    .first()
    .waitFor();

  assert.match(
    (await page.locator("#story .result").textContent()) ?? "",
    /^result = .*success = .*margin = -?\d+$/,
  );

  for (const button of ["Download the chart as PDF", "Report"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(button)]);
    assert.match(download.suggestedFilename(), /^my-ritual-.*\.pdf$/);
    assert.equal(readFileSync(await download.path(), "latin1").slice(0, 4), "%PDF");
  }

  await press("Save…");
  await page.getByLabel("Name").fill("capped");
  await press("Save");
  await page.getByText("sortilege run capped.toml").waitFor();
  run("run", "capped.toml");
  const fromRun = read("reports/capped/tables/odds.csv").trim().split("\n").slice(1);
  const shown = [...(await rows("table-0-0")), ...(await rows("table-0-1"))];
  assert.deepEqual(
    fromRun.map((line) => line.split(",").slice(1)),
    shown,
  );

  await press("Close");
  await editor.fill("override fn preparation(productive) = 0");
  await press("Save…");
  await press("Save");
  await page.getByText("capped.rules and capped.toml are there already").waitFor();
  assert.match(read("capped.rules"), /min\(base/);
  await press("Overwrite");
  await page.getByText("Saved capped.rules").waitFor();
  assert.match(read("capped.rules"), /= 0/);

  await press("Close");
  await pick("capped.toml");
  assert.equal(await editor.inputValue(), "override fn preparation(productive) = 0\n");
  assert.deepEqual(await atEleven("table-0-1"), grid(1));
});

test("a reload, or a look at another rule, loses neither the view nor unsaved text", async (t) => {
  const { page, pick, sweep, settled, rows, press } = await start(t, { files: { "leap.rules": LEAP } });
  await pick("leap.rules");
  await sweep("bonus", "0..2");
  await page.getByRole("switch", { name: "Wet" }).check();
  await page.locator("#house").fill("output half = ");
  await page.reload();
  await settled();
  await pick("spell");
  await pick("leap.rules");
  assert.equal(await page.locator("#house").inputValue(), "output half = ");
  assert(await page.locator("#lagging").isVisible());
  assert.deepEqual(await rows("table-0-0"), [
    ["0", "16.67%"],
    ["1", "33.33%"],
    ["2", "50.00%"],
  ]);

  page.once("dialog", (dialog) => dialog.accept());
  await press("Start over");
  await settled();
  assert.equal(await page.locator("#house").inputValue(), "");
  assert(!(await page.getByRole("switch", { name: "Wet" }).isChecked()));
});

test("it works from the keyboard, with exact values on focus and on hover", async (t) => {
  const { page, settled } = await start(t);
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

test("a goal gives the values that meet it, and follows the sliders", async (t) => {
  const { page, pick, press, rows } = await start(t, { files: { "leap.rules": LEAP } });
  await pick("leap.rules");
  await page.getByRole("tab", { name: "Goal" }).click();
  await page.getByRole("textbox", { name: "Goal" }).fill("success >= 60%");
  await press("Find");
  await page.locator("#answers").getByText("2..5").waitFor();
  await page.getByRole("switch", { name: "Wet" }).check();
  await page.locator("#answers").getByText("3..5").waitFor();
  assert.deepEqual(await rows("goal-table"), [["3..5", "66.67% to 100%", "met"]]);
});

test("heavy work shows its progress, and gives way to a newer request or to Stop", async (t) => {
  const { page, pick, press, settled } = await start(t);
  await pick("duel");
  await press("Options");
  await page.getByLabel("Engine").selectOption("simulate");
  await page.getByLabel("Trials a cell").selectOption("100000000");
  await page.locator("#sweep-av").click();
  await page.locator("#progress[value]").waitFor();
  await page.locator("#house").fill("output nonsense = nothing");
  await page.getByRole("button", { name: "Line 1" }).waitFor();
  await press("Stop");
  await page.getByText("Stopped.").waitFor();
  await press("Run again");
  await page.locator("#busy").waitFor();
  await page.getByLabel("Trials a cell").selectOption("10000");
  await settled();
  assert.match((await page.locator("#method").textContent()) ?? "", /10,000 trials/);
});

test("a user's words are shown as text", async (t) => {
  const words = "<img src=x onerror=boom()> & <b>bold</b>";
  const rule = `title "${words}"\n# ${words}\nfn roll() = d6\nparam side = "${words}" in ["${words}", "b"] "${words}"
let result = if roll() > 3 { side } else { "b" }\noutput result "${words}"`;
  const { page, pick, press, settled } = await start(t, { files: { "a&lt;.rules": rule } });
  await pick("a&lt;.rules");
  await page.locator("#house").fill(`output other = result == "${words}!"`);
  await page.locator("#mistakes .problem").waitFor();
  await page.locator("#house").fill("");
  await settled();
  await press("Roll once");
  await page.locator("#story li").first().waitFor();
  for (const place of ["#params", "#tables", "#original-panel", "#measure"]) {
    assert((await page.locator(place).textContent())?.includes(words), place);
  }
  assert.equal(await page.locator('img[src="x"], b:text-is("bold")').count(), 0);
});

test("a broken file, a bad value and a stopped server each get a message", async (t) => {
  const { page, pick, settled, server } = await start(t, {
    files: { "broken.rules": "let a = 1\noutput b = c\n" },
  });
  const told = async () => (await page.locator("#problems").textContent()) ?? "";
  await pick("broken.rules");
  assert.match(await told(), /broken\.rules, line 2/);
  await pick("ritual");
  await page.getByLabel("Aspect, typed").fill("999");
  await settled();
  assert.match(await told(), /runs from 0 to/);
  assert.match((await page.locator("#method").textContent()) ?? "", /out of date/);
  server.kill();
  await page.getByLabel("Aspect, typed").fill("9");
  await page.getByText("the workbench is not answering").waitFor();
});

test("it fits a tablet's width", async (t) => {
  const { page, sweep, settled } = await start(t, { width: 768, height: 1024 });
  await sweep("presence", "0..30");
  await sweep("aspect", "5..9");
  await page.locator("#house").fill("override fn is_catastrophe(roll) = roll <= 3");
  await settled();
  const spilling = await page
    .locator("html, header, #settings, #work, #tools")
    .evaluateAll((parts) =>
      parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.id || part.tagName),
    );
  assert.deepEqual(spilling, []);
});
