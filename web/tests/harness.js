// Starts the real program in a scratch folder, and a browser on it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";
import { hostSite } from "./site.js";

const TARGET = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
/** Only a test that fails waits this long. */
const PATIENCE = 120_000;
const downloadsPath = mkdtempSync(join(tmpdir(), "sortilege-downloads-"));
process.once("exit", () => rmSync(downloadsPath, { recursive: true }));

/** Takes the next file that is downloaded. Firefox gives no event for one that a script made. */
async function downloaded() {
  let before = "";
  for (const start = Date.now(); Date.now() - start < PATIENCE; await sleep(100)) {
    // Firefox first writes under a random name, which may be gone by the time it is read.
    const names = readdirSync(downloadsPath);
    const isSteady = before === names.join("/");
    before = names.join("/");
    if (!isSteady || names.length === 0 || names.some((name) => /\.(part|crdownload)$/.test(name))) continue;
    const text = await readFile(join(downloadsPath, names[0]), "utf8").catch((error) => {
      if (error.code === "ENOENT") return "";
      throw error;
    });
    if (text === "") continue;
    rmSync(join(downloadsPath, names[0]));
    return text;
  }
  return assert.fail("nothing was downloaded");
}

/** `TRANSPORT=static` runs the tests against the static page. */
export const TRANSPORT = process.env.TRANSPORT ?? "serve";

/**
 * The program that a variable names, or else the first of these on the path.
 * @param {string} variable
 * @param {string[]} names
 */
function installed(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return (
    process.env[variable] ?? onPath ?? assert.fail(`install ${names[0]}, or set ${variable} to its path`)
  );
}

/** Neither browser may look up a name, so the page's own address is all that they can reach. */
export function launch() {
  if (process.env.ENGINE !== "firefox") {
    const args = [
      "--disable-gpu",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ];
    return chromium.launch({ executablePath: installed("CHROMIUM", ["chromium"]), args, downloadsPath });
  }
  // This channel drives a stock Firefox, over WebDriver BiDi.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: installed("FIREFOX", ["firefox-esr", "firefox"]),
    downloadsPath,
    firefoxUserPrefs: {
      // Or else a PDF opens in a tab, which hides the page.
      "pdfjs.disabled": true,
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  });
}

/**
 * @param {string} program
 * @param {string} folder
 * @param {string} port
 */
async function serve(program, folder, port) {
  const server = spawn(program, ["serve", folder, "--port", port], { stdio: ["ignore", "pipe", "ignore"] });
  const kill = () => server.kill();
  process.once("exit", kill);
  server.once("exit", () => process.off("exit", kill));
  const [line] = await once(server.stdout, "data");
  const address = /http:\S+/.exec(String(line))?.[0] ?? assert.fail(`no address in ${line}`);
  return {
    address,
    asked: /** @type {string[]} */ ([]),
    stop: async () => server.kill() && once(server, "exit"),
  };
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {{ source?: string, files?: Record<string, string | Buffer>, profile?: string, transport?: string, width?: number, height?: number }} [options]
 */
export async function workbench(
  browser,
  { source = "", files = {}, profile = "debug", transport = TRANSPORT, width = 1440, height = 900 } = {},
) {
  const program = resolve(process.env.SORTILEGE ?? join(TARGET, profile, "sortilege"));
  const folder = mkdtempSync(join(tmpdir(), "sortilege-"));
  const path = (/** @type {string} */ name) => join(folder, name);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  }
  // As "published", the static page has no files but those that it is given as a user would.
  let server = await (transport === "serve"
    ? serve(program, folder, "0")
    : hostSite(transport === "static" ? folder : undefined));
  const { address, asked } = server;
  const stop = () => server.stop();

  const context = await browser.newContext({ viewport: { width, height } });
  context.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on(
    "console",
    (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
  );
  context.on(
    "request",
    (request) =>
      [address, `blob:${new URL(address).origin}`].some((own) => request.url().startsWith(own)) ||
      faults.push(`asked for ${request.url()}`),
  );
  const newTab = async (source = "") => {
    const tab = controls(await context.newPage());
    await tab.page.goto(source ? `${address}#${source}` : address);
    await tab.settled();
    return tab;
  };

  return {
    ...(await newTab(source)),
    newTab,
    asked,
    path,
    stop,
    /** Serves the folder again, or one inside it, at the same address. */
    async serve(inside = "") {
      server = await serve(program, path(inside), new URL(address).port);
    },
    /** @param {string} name */
    read: (name) => readFileSync(path(name), "utf8"),
    /**
     * @param {string} name
     * @param {string} text
     */
    write: (name, text) => writeFileSync(path(name), text),
    /** @param {string[]} words */
    run: (...words) => execFileSync(program, words, { cwd: folder, stdio: "pipe" }),
    async close() {
      await context.close();
      await stop();
      rmSync(folder, { recursive: true });
      assert.deepEqual(faults, []);
    },
  };
}

/**
 * What a user does in one tab, and sees there.
 * @param {import("playwright-core").Page} page
 */
function controls(page) {
  // On another tab than Odds, this element is hidden.
  const settled = () => page.locator('#results[aria-busy="false"]').waitFor({ state: "attached" });
  const press = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true }).click();
  /**
   * An editor's text, after it is replaced with any that is given. It shows only the lines that are in view.
   * @param {Part} part
   * @param {string} [insert]
   */
  const inEditor = (part, insert) =>
    page.evaluate(
      async ({ part, insert, bundle }) => {
        const { EditorView } = await import(bundle);
        const view = EditorView.findFromDOM(document.querySelector(`#${part} .cm-editor`));
        if (insert !== undefined) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
        return String(view.state.doc);
      },
      { part, insert, bundle: new URL("vendor/codemirror.js", page.url()).href },
    );
  return {
    page,
    settled,
    press,
    /** @param {Part} part */
    typed: (part = "house") => inEditor(part),
    /** @param {string} selector */
    text: async (selector) => (await page.locator(selector).allTextContents()).join(" "),
    /** @param {string} selector */
    value: (selector) => page.locator(selector).inputValue(),
    tab: (/** @type {string} */ name) => page.getByRole("tab", { name, exact: true }).click(),
    /**
     * Waits for the words to be in sight.
     * @param {string | RegExp} words
     */
    sees: (words, within = "body") =>
      page.locator(within).getByText(words).filter({ visible: true }).first().waitFor(),
    /**
     * @param {string} text
     * @param {Part} part
     */
    async type(text, part = "house", wait = true) {
      if (await page.locator(`#${part}-panel`).isHidden()) await page.locator(`#${part}-tab`).click();
      await inEditor(part, text);
      if (wait) await settled();
    },
    /**
     * @param {string} selector
     * @param {string} value
     */
    async choose(selector, value) {
      await page.locator(selector).selectOption(value);
      await settled();
    },
    /**
     * Types in a box, and leaves it.
     * @param {string} selector
     * @param {string} value
     */
    async fill(selector, value) {
      // Playwright's own `fill` adds to what a number box holds, in Firefox.
      await page.locator(selector).press("ControlOrMeta+a");
      await (value ? page.keyboard.type(value) : page.keyboard.press("Delete"));
      await page.locator(selector).blur();
      await settled();
    },
    /**
     * Drops a file on the page, and gives what the page says to that.
     * @param {string} name
     * @param {string | Buffer} contents
     */
    async drop(name, contents) {
      await page.evaluate(
        ([name, base64]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name));
          document.querySelector("#notice")?.replaceChildren();
          document.body.dispatchEvent(
            new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
          );
        },
        [name, Buffer.from(contents).toString("base64")],
      );
      const notice = await page.locator("#notice:not(:empty)").textContent();
      await settled();
      return notice ?? "";
    },
    async reload() {
      await page.reload();
      await settled();
    },
    /** Presses Save, and gives what the dialog says to that. */
    async save(name = "", button = "Save") {
      await press("Save…");
      if (name) await page.locator("#name").fill(name);
      await press(button);
      return (await page.locator("#save-news:not(:empty)").textContent()) ?? "";
    },
    /** @param {string} button */
    async download(button) {
      await press(button);
      return downloaded();
    },
    /** @param {string} source */
    async pick(source) {
      await page.getByLabel("Rule or scenario").selectOption(source);
      await settled();
    },
    /**
     * @param {string} name
     * @param {string} values
     */
    async sweep(name, values) {
      await page.locator(`#sweep-${name}`).click();
      await page.locator(`#param-${name}`).fill(values);
      await settled();
    },
    /**
     * A table's rows, each as its entries.
     * @param {string} id
     */
    rows: (id) =>
      page
        .locator(`#${id} tbody tr`)
        .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent ?? ""))),
  };
}
