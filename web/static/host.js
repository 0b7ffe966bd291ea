// What the core asks of the browser while it answers a question. src/host.rs is the other side.

/** How often the page is told of progress, in milliseconds. */
const BEAT = 50;

export const host = {
  files: /** @type {import("./store.js").Contents} */ (new Map()),
  changes: /** @type {import("./store.js").Changes} */ (new Map()),
  fonts: /** @type {Map<string, Uint8Array>} */ (new Map()),
  /** Why the question was abandoned. */
  missingFont: "",
  panicked: false,
  /** As `SORTILEGE_VECTOR` is for the command. Only the benchmark sets it. */
  vector: "",
};

export const names = () => [...host.files.keys()];
export const vector = () => host.vector;
export const size = (/** @type {string} */ name) => host.files.get(name)?.length;
export const read = (/** @type {string} */ name) => host.files.get(name);

/**
 * @param {string} name
 * @param {Uint8Array} bytes These are still the core's.
 */
export const write = (name, bytes) => host.changes.set(name, bytes.slice());

/** @param {string} name */
export function font(name) {
  if (host.fonts.has(name)) return host.fonts.get(name);
  host.missingFont = name;
  throw new Error(`${name} is yet to be fetched`);
}

let told = 0;

/** @param {number} done */
export function advanced(done) {
  if (performance.now() < told + BEAT) return;
  told = performance.now();
  postMessage({ done });
}

/** @param {string} message */
export function logPanic(message) {
  host.panicked = true;
  console.error(message);
}
