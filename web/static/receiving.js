// Opens a shared link, in a folder of its own beside the reader's work.

import { recall } from "./kept.js";
import { SHOWN, unpack } from "./link.js";
import { sameBytes, withFiles } from "./store.js";

/**
 * Whether the reader has changed what this scenario shows, saved or not.
 * @param {string} source
 */
function isWorkedOn(source) {
  const { view = {}, opened = {} } = recall(`view:${source}`) ?? {};
  const differs = (/** @type {string} */ part) => JSON.stringify(view[part]) !== JSON.stringify(opened[part]);
  return Object.keys(opened).some((part) => !SHOWN.some((shown) => shown === part) && differs(part));
}

/**
 * Keeps the link's files, and gives the scenario to open and the view of it.
 * @param {string} fragment
 */
export async function receive(fragment) {
  const { files, open, view } = await unpack(fragment);
  const stem = open.replace(/^.*\/|\.toml$/g, "").replace(/^\.*$/, "link");
  const source = await withFiles((kept, changes) => {
    for (let number = 1; ; number++) {
      const folder = `shared/${stem}${number > 1 ? `-${number}` : ""}/`;
      const isFree = ![...kept.keys()].some((name) => name.startsWith(folder));
      const isSame = [...files].every(([name, bytes]) => sameBytes(kept.get(folder + name), bytes));
      if (!(isFree || isSame) || isWorkedOn(folder + open)) continue;
      if (isFree) for (const [name, bytes] of files) changes.set(folder + name, bytes);
      return folder + open;
    }
  });
  return { source, view };
}
