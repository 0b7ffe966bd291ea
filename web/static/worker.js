// Answers one question at a time, off the page's thread.

import start, { answer, patience } from "./core.js";
import { failure, TOO_LONG } from "./failure.js";
import { host } from "./host.js";
import { Unkept, withFiles } from "./store.js";

/** The core never gives memory back, so a worker that has taken more than this is replaced. */
const MOST_BYTES = 256 << 20;

/** @param {unknown} error */
function explained(error) {
  if (error instanceof Unkept) return failure(error.message, error.hint);
  if (host.panicked)
    return failure(
      "Sortilege ran into a fault of its own; you did nothing wrong",
      "the browser's console has the details; please report them",
    );
  return failure(
    "this needs more memory than the browser gives a page",
    "sweep fewer values, nest the rule less deeply, or use the `sortilege` command",
  );
}

self.onmessage = async ({ data: { core, fonts, name, question } }) => {
  try {
    for (const [font, bytes] of fonts) host.fonts.set(font, bytes);
    const { memory } = await start({ module_or_path: core });
    postMessage({ patience: JSON.parse(patience()) });
    const json = await withFiles((files, changes) => {
      Object.assign(host, { files, changes });
      return answer(name, question);
    });
    postMessage({ json: json ?? JSON.stringify(TOO_LONG), fit: memory.buffer.byteLength < MOST_BYTES });
  } catch (error) {
    postMessage(
      host.missingFont
        ? { font: host.missingFont }
        : { json: JSON.stringify(explained(error)), trapped: error instanceof WebAssembly.RuntimeError },
    );
  }
};
