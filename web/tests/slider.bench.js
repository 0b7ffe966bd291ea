// The time from moving a slider to the frame that shows the new 10 by 10 heatmap.
// Needs `cargo build --release`, and the static page in target/site.

import assert from "node:assert/strict";
import { launch, workbench } from "./harness.js";

const MOVES = 40;
const VIEWS = [
  { rule: "ritual", axes: { presence: "4..13", aspect: "7..16" }, slider: "components" },
  { rule: "spell", axes: { av: "8..17", difficulty: "6..15" }, slider: "magic_points" },
  {
    rule: "shaping",
    axes: { pool: "6..15", cost: "5..50:5" },
    slider: "ritual_motes",
    measure: "mean(turns)",
  },
];

/**
 * Runs in the page.
 * @param {{ id: string, value: number }} move
 */
async function timed({ id, value }) {
  const [slider, results] = [id, "results"].map((id) => document.getElementById(id));
  if (!(slider instanceof HTMLInputElement) || !results) throw new Error(`no slider #${id}`);
  const drawn = new Promise((done) => {
    const watcher = new MutationObserver(() => results.ariaBusy === "false" && done(watcher.disconnect()));
    watcher.observe(results, { attributes: true });
  });
  const start = performance.now();
  slider.value = String(value);
  slider.dispatchEvent(new Event("input"));
  await drawn;
  // A task queued from an animation frame runs once that frame is painted.
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  const server = performance
    .getEntriesByType("resource")
    .findLast(({ name }) => name.includes("api/results"));
  performance.clearResourceTimings();
  return { whole: performance.now() - start, server: server?.duration ?? Number.NaN };
}

/**
 * @param {number[]} times
 * @param {number} part
 */
const quantile = (times, part) =>
  `${times.toSorted((a, b) => a - b)[Math.floor(part * (times.length - 1))].toFixed(0)} ms`;

const browser = await launch();
console.log(
  "| Rule | Page | Median | 90th percentile | Server's median | Figures |\n|---|---|--:|--:|--:|---|",
);
const RUNS = VIEWS.flatMap((view) => ["serve", "published"].map((transport) => ({ ...view, transport })));
for (const { rule, axes, slider, measure, transport } of RUNS) {
  const { page, pick, sweep, settled, close } = await workbench(browser, { profile: "release", transport });
  await pick(rule);
  for (const [name, values] of Object.entries(axes)) await sweep(name, values);
  if (measure) await page.locator("#measure").selectOption(measure);
  await settled();
  const times = [];
  for (let move = 0; move < MOVES; move++) {
    times.push(await page.evaluate(timed, { id: `param-${slider}`, value: (move + 1) % 10 }));
    assert.equal(await page.locator("body:not(.stale) #plot-0 .explained").count(), 100);
  }
  const [whole, server] = [times.map(({ whole }) => whole), times.map(({ server }) => server)];
  const method = await page.locator("#method").textContent();
  const [kind, serving] = transport === "serve" ? ["`serve`", quantile(server, 0.5)] : ["static", ""];
  console.log(
    `| \`${rule}\` | ${kind} | ${quantile(whole, 0.5)} | ${quantile(whole, 0.9)} | ${serving} | ${method} |`,
  );
  await close();
}
await browser.close();
