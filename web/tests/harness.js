// Starts the real program in a scratch folder, and a browser on it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const TARGET = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));

export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {{ files?: Record<string, string>, profile?: string, width?: number, height?: number }} [options]
 */
export async function workbench(browser, { files = {}, profile = "debug", width = 1440, height = 900 } = {}) {
  const program = resolve(process.env.SORTILEGE ?? join(TARGET, profile, "sortilege"));
  const folder = mkdtempSync(join(tmpdir(), "sortilege-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const server = spawn(program, ["serve", folder, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  process.once("exit", () => server.kill());
  const [line] = await once(server.stdout, "data");
  const address = /http:\S+/.exec(String(line))?.[0] ?? assert.fail(`no address in ${line}`);

  const context = await browser.newContext({ viewport: { width, height } });
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
  );
  page.on(
    "request",
    (request) => request.url().includes(address.slice(0, -1)) || faults.push(`asked for ${request.url()}`),
  );
  const settled = () => page.locator('#results[aria-busy="false"]').waitFor();
  await page.goto(address);
  await settled();

  return {
    page,
    server,
    settled,
    /** @param {string} name */
    read: (name) => readFileSync(join(folder, name), "utf8"),
    /** @param {string[]} words */
    run: (...words) => execFileSync(program, words, { cwd: folder, stdio: "pipe" }),
    /** @param {string} name */
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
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
    async close() {
      await context.close();
      server.kill();
      rmSync(folder, { recursive: true });
      assert.deepEqual(faults, []);
    },
  };
}
