// How a question reaches the core on the static page: by a web worker. This stands in for the page's own server.js.

import { failure } from "./failure.js";

export const IN_BROWSER = true;

/** Workers at work together, and those kept for the next question. */
const [MOST_BUSY, MOST_IDLE] = [6, 3];
/** How long work that nobody waits for may go on, since ending it costs a new worker. */
const REPRIEVE = 100;
/** How long Chromium lets a worker run after it is told to end. */
const DYING = 2000;

/** @typedef {{ worker: Worker, core: WebAssembly.Module, fonts: Set<string> }} Hand A worker, and what it has been sent. */
/** @typedef {{ json?: string, font?: string, fit?: boolean, cut?: boolean, trapped?: boolean }} Outcome */

/** @type {Hand[]} */
const idle = [];
/** @type {(() => void)[]} Questions that wait for a worker. */
const queue = [];
let busy = 0;
/** @type {Map<string, { done: number | null }>} */
const jobs = new Map();
/** @type {Map<string, Uint8Array>} */
const fonts = new Map();
/** @type {Promise<WebAssembly.Module> | null} */
let compiled = null;
/** The first core lacks the code for PDF, PNG and workbooks. This is the whole one, once that has been needed. */
let whole = /** @type {WebAssembly.Module | null} */ (null);

/** @param {string} name */
async function fetched(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} is missing`);
  return response;
}

/** @param {string} name */
async function fetchFont(name) {
  fonts.set(name, new Uint8Array(await (await fetched(`${name}.ttf`)).arrayBuffer()));
}

/** @param {string} name */
async function compile(name) {
  // Every chart needs these.
  const [packed] = await Promise.all([
    fetched(name),
    ...["SourceSansPro-Regular", "SourceSansPro-Semibold"].map(fetchFont),
  ]);
  const code = packed.body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(
    new Response(code, { headers: { "content-type": "application/wasm" } }),
  );
}

async function fetchWhole() {
  whole ??= await compile("core-whole.bin");
}

function makeWay() {
  busy -= 1;
  for (const wake of queue.splice(0)) wake();
}

/**
 * @param {Hand} hand
 * @param {object} message
 * @param {{ done: number | null }} progress
 * @param {AbortSignal} unwanted
 * @returns {Promise<Outcome>}
 */
function work({ worker, fonts: sent }, message, progress, unwanted) {
  let deadline = 0;
  return new Promise((end, fail) => {
    unwanted.onabort = () => setTimeout(end, REPRIEVE, { cut: true });
    worker.onerror = (event) => {
      event.preventDefault();
      fail(new Error("a worker would not start"));
    };
    worker.onmessage = ({ data }) => {
      if (data.patience) {
        const { seconds, reply } = data.patience;
        deadline = window.setTimeout(end, seconds * 1000, { json: JSON.stringify(reply), cut: true });
      } else if ("done" in data) progress.done = data.done;
      else end(data);
    };
    worker.postMessage({ ...message, fonts: [...fonts].filter(([name]) => !sent.has(name)) });
    for (const name of fonts.keys()) sent.add(name);
  }).finally(() => clearTimeout(deadline));
}

/**
 * The reply as JSON, unless it is no longer wanted.
 * @param {{ name: string, question: string }} message
 * @param {{ done: number | null }} progress
 * @param {AbortSignal} unwanted
 * @returns {Promise<string | undefined>}
 */
async function reply(message, progress, unwanted) {
  compiled ??= compile("core.bin");
  // A download would otherwise be worked out twice.
  if (message.name === "download") await fetchWhole().catch(() => {});
  const light = await compiled;
  while (busy >= MOST_BUSY) await new Promise((wake) => queue.push(() => wake(null)));
  if (unwanted.aborted) return;
  const core = whole ?? light;
  for (const old of idle.splice(0)) old.core === core ? idle.push(old) : old.worker.terminate();
  const hand = idle.pop() ?? {
    core,
    worker: new Worker(new URL("worker.js", import.meta.url), { type: "module" }),
    fonts: new Set(),
  };
  busy += 1;
  /** @type {Outcome} */
  let outcome = {};
  try {
    outcome = await work(hand, { ...message, core }, progress, unwanted);
  } finally {
    if (outcome.fit && idle.length < MOST_IDLE) idle.push(hand);
    else hand.worker.terminate();
    if (outcome.cut) setTimeout(makeWay, DYING);
    else makeWay();
  }
  if (outcome.font) await fetchFont(outcome.font);
  else if (outcome.trapped && core === light) await fetchWhole();
  else return outcome.json;
  return reply(message, progress, unwanted);
}

/** @type {typeof import("../page/server.js").send} */
export async function send(name, question, { job = "", signal = new AbortController().signal }) {
  if (name === "progress")
    return /** @type {any} */ ({ answer: jobs.get(Reflect.get(question, "job")) ?? { done: null } });
  const progress = { done: null };
  jobs.set(job, progress);
  try {
    const json = await reply({ name, question: JSON.stringify(question) }, progress, signal);
    return JSON.parse(json ?? "{}");
  } catch (error) {
    return failure(
      `part of this page did not load: ${error instanceof Error ? error.message : error}`,
      "reload it while you are online, in an up-to-date browser; your work is kept",
    );
  } finally {
    if (jobs.get(job) === progress) jobs.delete(job);
  }
}
