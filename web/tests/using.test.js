import assert from "node:assert/strict";
import { test } from "node:test";
import { LEAP, percent, ritual, SERVED, start } from "./common.js";

test("the whole job: sweep, write a house rule, mend it, compare, download, save and run", async (t) => {
  const { page, pick, sweep, settled, rows, press, read, run, type, typed, tab, download, text } =
    await start(t);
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

  await type("# No more than 2.\noverride fn preparation(productive) = min(base(prodcutive), 2)");
  await page.locator("#house-mistakes").getByText("did you mean productive?").waitFor();
  assert.equal(
    await page.locator("#house .cm-line:nth-child(2) .cm-lintRange-error").textContent(),
    "prodcutive",
  );
  await press("Line 2");
  await page.keyboard.type("productive");
  await settled();
  assert.equal(await page.locator("#house-mistakes").textContent(), "");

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

  await tab("Roll");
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

  await tab("Odds");
  await settled();
  for (const button of ["Download the chart as PDF", "Report"]) {
    assert.match(await download(button), /^%PDF/);
    assert.match(await text("#notice"), /^Downloaded my-ritual-.*\.pdf$/);
  }

  await press("Save…");
  await page.locator("#name").fill("capped");
  await press("Save");
  await page.getByText("sortilege run capped.toml").waitFor();
  await settled();
  run("run", "capped.toml");
  const fromRun = read("reports/capped/tables/odds.csv").trim().split("\n").slice(1);
  const shown = [...(await rows("table-0-0")), ...(await rows("table-0-1"))];
  assert.deepEqual(
    fromRun.map((line) => line.split(",").slice(1)),
    shown,
  );

  await press("Close");
  await type("override fn preparation(productive) = 0");
  await press("Save…");
  await press("Save");
  await page.getByText("Saved capped.rules").waitFor();
  assert.match(read("capped.rules"), /= 0/);

  await press("Close");
  await pick("capped.toml");
  assert.equal(await typed(), "override fn preparation(productive) = 0");
  assert.deepEqual(await atEleven("table-0-1"), grid(1));
});

test("a goal gives the values that meet it, and follows the sliders", async (t) => {
  const { page, pick, press, rows } = await start(t, { files: { "leap.rules": LEAP } });
  await pick("leap.rules");
  await page.getByRole("tab", { name: "Goal" }).click();
  await page.getByRole("textbox", { name: "Goal" }).fill("success >= 60%");
  await press("Find");
  await page.locator("#goal-answer").getByText("2..5").waitFor();
  await page.getByRole("switch", { name: "Wet" }).check();
  await page.locator("#goal-answer").getByText("3..5").waitFor();
  assert.deepEqual(await rows("goal-table"), [["3..5", "66.67% to 100%", "met"]]);
});

test("heavy work shows its progress, and gives way to a newer request or to Stop", async (t) => {
  const { page, pick, press, settled, type } = await start(t);
  await pick("duel");
  await press("Options");
  await page.getByLabel("Engine").selectOption("simulate");
  await page.getByLabel("Trials a cell").selectOption("100000000");
  await page.locator("#sweep-av").click();
  await page.locator("#busy progress[value]").waitFor();
  await type("output nonsense = nothing", "house", false);
  await page.getByRole("button", { name: "Line 1" }).waitFor();
  await press("Stop");
  await page.getByText("Stopped.").waitFor();
  await press("Run again");
  await page.locator("#busy").waitFor();
  await page.getByLabel("Trials a cell").selectOption("10000");
  await type("");
  await settled();
  assert.match((await page.locator("#method").textContent()) ?? "", /10,000 trials/);
});

test("a broken file, a bad value and a stopped server each get a message", SERVED, async (t) => {
  const { page, fill, pick, settled, stop } = await start(t, {
    files: { "broken.rules": "let a = 1\noutput b = c\n" },
  });
  const told = async () => (await page.locator("#problems").textContent()) ?? "";
  await pick("broken.rules");
  assert.match(await told(), /Rule, line 2/);
  await pick("ritual");
  await fill("#number-aspect", "999");
  await settled();
  assert.match(await told(), /runs from 0 to/);
  assert.match((await page.locator("#method").textContent()) ?? "", /out of date/);
  await stop();
  await fill("#number-aspect", "9");
  await page.getByText("the workbench is not answering").waitFor();
});

test("dice are picked, typed, swept in the order given, and saved", async (t) => {
  const files = { "hit.rules": "param damage = 1d8 + 3\noutput success = roll(damage) >= 8\n" };
  const { page, pick, sweep, settled, rows, save, read, fill } = await start(t, { files });
  await pick("hit.rules");
  const field = page.getByRole("textbox", { name: "Damage", exact: true });
  assert.equal(await field.inputValue(), "1d8+3");
  await page.getByLabel("Damage: which die").selectOption("6");
  await fill("#bonus-damage", "4");
  assert.equal(await field.inputValue(), "1d6+4");
  assert.equal(await page.locator("#headline b").textContent(), percent(3 / 6));
  await field.fill("2d");
  await page.getByText("takes dice").waitFor();
  await field.fill("2d6");
  await settled();
  assert.equal(await page.locator("#headline b").textContent(), percent(15 / 36));
  await sweep("damage", "1d12,d[7,8],2d4");
  assert.deepEqual((await rows("table-0-0")).slice(-3), [
    ["1d12", percent(5 / 12)],
    ["d[7,8]", percent(1 / 2)],
    ["2d4", percent(1 / 16)],
  ]);
  assert.match(await save("arms"), /Saved arms.toml/);
  assert.match(read("arms.toml"), /damage = "1d12,d\[7,8\],2d4"/);
});
