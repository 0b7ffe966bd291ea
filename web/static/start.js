// Starts the static page: the same page as `serve`'s, with files of its own, links, and a copy for offline.

import "./arriving.js";
import "./files.js";
import "./sharing.js";
import { dialog, refusal } from "./dialog.js";
import { find } from "./dom.js";
import { change } from "./kept.js";
import { PREFIX } from "./link.js";
import { receive } from "./receiving.js";

/** @param {unknown} error */
function refuse(error) {
  dialog("unreadable", "This link cannot be opened", refusal("Nothing was changed", error)).showModal();
}

const shared = location.hash.startsWith(PREFIX) && (await receive(location.hash).catch(refuse));
if (shared) history.replaceState(null, "", `#${encodeURIComponent(shared.source)}`);
await import("./main.js");
if (shared) {
  change(shared.view);
  find("notice").textContent = "Opened a copy of what the link holds. Your own files are as they were.";
}

// The copy waits for the first answer, which it would hold up.
const results = find("results");
const watcher = new MutationObserver(keepCopy);
watcher.observe(results, { attributeFilter: ["aria-busy"] });
keepCopy();

function keepCopy() {
  if (results.ariaBusy !== "false") return;
  watcher.disconnect();
  // A browser allows this only at an `https` address, and not in every private window.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}
