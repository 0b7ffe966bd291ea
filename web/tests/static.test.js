// What only the static page has: files of its own, links, and a copy for offline.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test as always } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { ARMOURY, LEAP, MINE, percent, ritual, shipped, start } from "./common.js";
import { TRANSPORT } from "./harness.js";
import { SITE } from "./site.js";

const test = TRANSPORT === "static" ? always : always.skip;

/** @typedef {Awaited<ReturnType<typeof start>>} Bench */

/**
 * The page as it is published.
 * @type {typeof start}
 */
const visit = (t, options) => start(t, { ...options, transport: "published" });

/**
 * @param {Pick<Bench, "page" | "press">} bench
 * @param {Record<string, string | Buffer>} files
 */
async function fromDisk({ page, press }, files) {
  await press("Files");
  await page.locator("#keeping[open]").waitFor();
  const picked = Object.entries(files).map(([name, it]) => [name, Buffer.from(it).toString("base64")]);
  await page.locator("#from-disk").evaluate((/** @type {HTMLInputElement} */ input, picked) => {
    const transfer = new DataTransfer();
    for (const [name, base64] of picked)
      transfer.items.add(new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change"));
  }, picked);
}

/**
 * @param {Bench} bench
 * @param {Record<string, string | Buffer>} files
 */
async function open(bench, files) {
  await fromDisk(bench, files);
  await bench.sees(`Copied into this browser: ${Object.keys(files).join(", ")}`);
  await bench.settled();
}

/** @param {Pick<Bench, "page" | "press">} bench */
async function kept({ page, press }) {
  await press("Files");
  await page.locator("#keeping[open]").waitFor();
  const names = await page.locator("#kept-files span").allTextContents();
  await press("Close");
  return names;
}

/** @param {Bench} bench */
async function share({ page, press }) {
  await press("Share");
  const link = await page.locator("#sharing[open] #link").inputValue();
  await press("Close");
  return new URL(link).hash.slice(1);
}

/**
 * @param {Bench} bench
 * @param {string} fragment
 */
async function follow({ newTab }, fragment) {
  const tab = await newTab(fragment);
  await tab.sees("Opened a copy");
  await tab.settled();
  return tab;
}

const packed = (/** @type {object} */ shared) =>
  `share=1.${deflateSync(JSON.stringify(shared)).toString("base64url")}`;

test("the first answer takes at most 2.5 MB, compressed", async (t) => {
  const { asked, text } = await visit(t, { source: "ritual" });
  assert.equal(await text("#headline b"), percent(ritual(-2)));
  const later = asked.indexOf("offline.js");
  const first = new Set(asked.slice(0, later < 0 ? undefined : later));
  const bytes = [...first].reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
  t.diagnostic(`${bytes} bytes in ${first.size} files`);
  assert(first.has("core.bin") && bytes <= 2_500_000);
});

test("after one visit it works with no host, fonts and report included", async (t) => {
  const { page, stop, reload, pick, text, download } = await visit(t);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  await stop();
  await reload();
  await pick("ritual");
  assert.equal(await text("#headline b"), percent(ritual(-2)));
  assert.match(await download("Report"), /^%PDF.*DejaVuSansMono/s);
});

test("files open from disk, survive a reload, download, and are replaced or deleted only when asked", async (t) => {
  const bench = await visit(t);
  const { page, type, save, press, reload, text, download, sees } = bench;
  await open(bench, MINE);
  assert.equal(await text("#headline b"), "33.33% 50.00%");
  await type("override fn roll() = d10");
  assert.match(await save(), /^Saved mine.rules.*in this browser/);
  await page.evaluate(() => [localStorage.clear(), sessionStorage.clear()]);
  await reload();
  assert.equal(await text("#headline b"), "33.33% 60.00%");

  page.once("dialog", (dialog) => dialog.dismiss());
  await fromDisk(bench, { ...MINE, "more.rules": LEAP });
  await sees("version of mine.rules stays");
  assert.equal(await download("Download mine.rules"), 'extends "leap.rules"\noverride fn roll() = d10\n');
  page.once("dialog", (dialog) => dialog.accept());
  await press("Delete mine.toml");
  await page.getByRole("button", { name: "Delete mine.toml" }).waitFor({ state: "detached" });
  await press("Close");
  assert.deepEqual(await kept(bench), ["leap.rules", "mine.rules"]);
});

test("a link carries the rule, its spreadsheet and the view to another browser", async (t) => {
  const [sender, reader] = [await visit(t), await visit(t)];
  await open(sender, { ...ARMOURY, "private.rules": LEAP });
  await sender.type("override fn bonus() = edge + 10");
  await sender.fill("#number-edge", "2");
  const tab = await follow(reader, await share(sender));
  assert.match(await tab.text("#tables"), /16\.50/);
  assert.equal(await tab.text("#tables"), await sender.text("#tables"));
  assert.equal((await tab.typed()).trim(), "override fn bonus() = edge + 10");
  const names = ["arms.csv", "arms.rules", "arms.toml", "hit.rules"];
  assert.deepEqual(
    await kept(tab),
    names.map((name) => `shared/arms/${name}`),
  );
});

test("typed dice are shared, and a link leaves the reader's work alone, in its own copy too", async (t) => {
  const bench = await visit(t);
  await bench.type("2d6 as Greatsword\n1d12 as Axe", "text");
  const [link, tables] = [await share(bench), await bench.text("#tables")];
  await bench.type("3d4", "text");
  const first = await follow(bench, link);
  assert.equal(await first.text("#tables"), tables);
  assert.deepEqual(await kept(await follow(bench, link)), ["shared/my-dice/my-dice.toml"]);
  await first.type("d20", "text");

  // In a tab that is open already.
  await bench.page.evaluate((link) => location.assign(`#${link}`), link);
  await bench.sees("Opened a copy");
  await bench.settled();
  assert.equal(await bench.text("#tables"), tables);
  await bench.pick("new");
  assert.equal(await bench.typed("text"), "3d4");
  await bench.pick("shared/my-dice/my-dice.toml");
  assert.equal(await bench.typed("text"), "d20");
});

test("a link of version 1 opens", async (t) => {
  // Never replace this: it stands for the links that people have posted.
  const link =
    "share=1.eJyVksFuwjAQRH8l2hOoNIJeWlXql2AObrwpVpN15F0HKsS_d-0AAlpVak72zGTnyfYBWt8hw-sB-q_H6CXZro6pSIB7QXJcGZgMA4bCiDF6h1VL1RBxsNGKDzQbYnCpET_ivHqr3i3jjfRQrQzB4qpEQt9pR-7SH64rJHrbsYqrZf4MIX14mlI2SciZHi2niDm1NtBsLTU449Q0yDw3sDFkaM07xEGXysmogTLhua5f8gT1R6tNJFxvQ2LU4AXm7ixO-bX2ROGNJsn2UzI4V-xPT64InaJeERbtB5-hfTHOZFlpbYNS1BNXFnfeybaIT6tl3_8B4nzbYjwPu-Dcyv-G-qUfjgsIA5Je3t1tLmD0uCtvaerRyF2LZjKaGvmcdBeSDEl0D8fjN1r64Vs";
  const { text, typed } = await follow(await visit(t), link);
  assert.equal(await typed(), "override fn preparation(productive) = base(productive) + 1\n");
  // Presence 7 and 8, under the original and the house rule.
  for (const edge of [-3, -2, -1]) assert((await text("#tables")).includes(percent(ritual(edge))));
});

test("a link's words are text, and one that is damaged, too large or from a later release is refused", async (t) => {
  const bench = await visit(t);
  const words = "<img src=x onerror=boom()>";
  const files = { [`${words}.toml`]: `title = "${words}"\nrule = "d6"` };
  const tab = await follow(bench, packed({ files, open: `${words}.toml`, view: { measure: words } }));
  assert((await tab.text("#source")).includes(words));
  assert.equal(await tab.page.locator('img[src="x"]').count(), 0);

  const sound = { files: { "a.toml": 'rule = "d6"' }, open: "a.toml", view: {} };
  for (const [link, why] of [
    [packed(sound).slice(0, -5), "cut short"],
    [packed({ ...sound, files: { ...sound.files, "../../mine.rules": "" } }), "damaged"],
    [packed({ ...sound, files: { "a.toml": " ".repeat(3 << 20) } }), "more than a link may"],
    [packed(sound).replace("=1.", "=2."), "a later Sortilege"],
  ]) {
    const { sees, page } = await bench.newTab(link);
    await sees(why, "#unreadable");
    await page.close();
  }
  assert.equal((await kept(bench)).length, 1);
});

test("the deepest rules that the limits allow fit the browser's stack", async (t) => {
  const { type, text } = await visit(t);
  const deep = (/** @type {string} */ middle) => `${"max(1, ".repeat(250)}${middle}${")".repeat(250)}`;
  await type(`fn f() = ${deep("d2")}\noutput success = ${deep("f()")} == 2`, "text");
  assert.equal(await text("#headline b"), "50.00%", await text("#problems"));
});

test("the four main sweeps give the same CSV bytes as the command", async (t) => {
  const trials = `trials = ${process.env.TRIALS ?? 2000}`;
  const names = ["preparation", "presence", "sorcery", "motes"];
  const text = (/** @type {string} */ name) =>
    `${trials}\n${shipped(`${name}.toml`).replace(/^trials = .*/m, "")}`;
  const files = Object.fromEntries(names.map((name) => [`${name}.toml`, `${text(name)}`]));
  const bench = await visit(t, { files });
  await open(bench, files);
  for (const name of names) {
    bench.run("run", `${name}.toml`);
    await bench.pick(`${name}.toml`);
    for (const table of ["summary.csv", "distributions.csv"]) {
      await bench.press("Files");
      assert((await bench.download(table)) === bench.read(`reports/${name}/${table}`), `${name}/${table}`);
    }
  }
});
