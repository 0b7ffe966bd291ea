// A plain file host for the static page, under a path and with no special headers.

import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const SITE = process.env.SITE ?? fileURLToPath(new URL("../../target/site", import.meta.url));
const PATH = "/some/where/";
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/**
 * The tests that `serve` shares reach the files through a folder. This keeps the browser's in step with
 * that, as another tab might, around each question to the page's real transport.
 */
const MIRRORING = `
import { send as real } from "./server.js?real";
import { sameBytes, withFiles } from "./store.js";
export * from "./server.js?real";

async function pull() {
  const listed = Object.entries(await (await fetch("mirror")).json());
  const disk = new Map(listed.map(([name, text]) => [name, Uint8Array.from(atob(text), (it) => it.charCodeAt(0))]));
  await withFiles((files, changes) => {
    for (const name of files.keys()) if (!disk.has(name)) changes.set(name, null);
    for (const [name, bytes] of disk) if (!sameBytes(files.get(name), bytes)) changes.set(name, bytes);
  });
}

async function push() {
  const files = await withFiles((files) => [...files].map(([name, bytes]) => [name, [...bytes]]));
  await fetch("mirror", { method: "PUT", body: JSON.stringify(files) });
}

export async function send(name, ...rest) {
  const alone = (work) => navigator.locks.request("mirror", () => pull().then(work));
  if (name === "save" || name === "add") return alone(() => real(name, ...rest).finally(push));
  await alone(() => {});
  return real(name, ...rest);
}`;

/**
 * @param {import("node:http").IncomingMessage} request
 * @param {string} folder
 */
async function mirror(request, folder) {
  if (request.method === "PUT")
    for (const [name, bytes] of /** @type {[string, number[]][]} */ (await json(request))) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), Buffer.from(bytes));
    }
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const own = names.filter((name) => !name.startsWith("reports") && statSync(join(folder, name)).isFile());
  return JSON.stringify(
    Object.fromEntries(own.map((name) => [name, readFileSync(join(folder, name), "base64")])),
  );
}

/** @param {string} [mirrored] A folder that stands for the browser's files. */
export async function hostSite(mirrored) {
  /** @type {string[]} Each name that was asked for, in order. */
  const asked = [];
  /** @param {import("node:http").IncomingMessage} request */
  async function contents(request, name = "") {
    if (mirrored && name === "mirror") return mirror(request, mirrored);
    if (mirrored && request.url === `${PATH}server.js`) return MIRRORING;
    // An offline copy would hide the mirror.
    if (mirrored && name === "offline.js") return "";
    return request.url?.startsWith(PATH) && existsSync(join(SITE, name))
      ? readFileSync(join(SITE, name))
      : null;
  }
  const server = createServer(async (request, response) => {
    const name = new URL(request.url ?? "", "http://host").pathname.replace(PATH, "") || "index.html";
    asked.push(name);
    const body = await contents(request, name).catch(() => null);
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(body === null ? 404 : 200, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  async function stop() {
    server.close();
    server.closeAllConnections();
  }
  return { address: `http://127.0.0.1:${port}${PATH}`, asked, stop };
}
