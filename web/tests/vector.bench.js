// The static page's core with its vector instructions, beside its plain path. Needs the page in target/site.

import assert from "node:assert/strict";
import { launch } from "./harness.js";
import { hostSite } from "./site.js";

const ROUNDS = 5;
const RULES = [
  { source: "ritual", vary: "presence", value: "8", trials: 10_000_000 },
  { source: "spell", vary: "av", value: "12", trials: 10_000_000 },
  { source: "shaping", vary: "cost", value: "15", trials: 4_000_000 },
  { source: "counterspell", vary: "cost", value: "15", trials: 400_000 },
  { source: "duel", vary: "av", value: "15", trials: 200_000 },
];

/**
 * Runs in the page. A goal draws no chart, and plays its one cell twice.
 * @param {{ vector: string, question: string }} asked
 */
async function timed({ vector, question }) {
  const [core, { host }] = await Promise.all(
    ["core.js", "host.js"].map((name) => import(new URL(name, location.href).href)),
  );
  host.vector = vector;
  const code = (await fetch("core-whole.bin")).body?.pipeThrough(new DecompressionStream("gzip"));
  await core.default({ module_or_path: await new Response(code).arrayBuffer() });
  const start = performance.now();
  const { answer } = JSON.parse(core.answer("goal", question));
  return { milliseconds: performance.now() - start, rows: answer.rows };
}

const [browser, site] = await Promise.all([launch(), hostSite()]);
// A core chooses its width once, so each has a tab.
const tabs = await Promise.all(
  ["simd128", "plain"].map(async (vector) => {
    const page = await browser.newPage();
    await page.goto(`${site.address}static.css`);
    return { vector, page };
  }),
);
console.log("\n| Rule | 128 bits, ns | Plain path, ns | Times as fast |\n|---|--:|--:|--:|");
for (const { source, vary, value, trials } of RULES) {
  const view = { source, name: source, engine: "simulate", trials: String(trials) };
  const question = JSON.stringify({ view, goal: "success >= 1%", vary, values: [value] });
  const best = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    const found = [];
    for (const [index, { vector, page }] of tabs.entries()) {
      const { milliseconds, rows } = await page.evaluate(timed, { vector, question });
      best[index] = Math.min(best[index], (milliseconds * 1e6) / (2 * trials));
      found.push(rows);
    }
    assert.deepEqual(found[0], found[1]);
  }
  const [vectors, plain] = best;
  console.log(
    `| \`${source}\` | ${vectors.toFixed(2)} | ${plain.toFixed(2)} | ${(plain / vectors).toFixed(1)}× |`,
  );
}
await browser.close();
await site.stop();
