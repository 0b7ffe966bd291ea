// Picks a rule or scenario. Each has an address, so Back and Forward go between them.

import { find } from "./dom.js";
import { editors } from "./editors.js";
import { forget, hasUnsavedText, recall, remember, restore } from "./kept.js";
import { fail, read } from "./reading.js";
import { isListed, isStarter, listSources, NEW, picker } from "./sources.js";
import { announce, state } from "./state.js";
import { choose } from "./tabs.js";

const addressed = () => new URLSearchParams(`source=${location.hash.slice(1)}`).get("source");
const address = (/** @type {string} */ source) => `#${encodeURIComponent(source)}`;

/**
 * @param {string} source
 * @param {Partial<View>} [carried] What stays as it was in the view before.
 */
function open(source, carried = {}) {
  picker.value = source;
  remember("source", source);
  find("notice").textContent = "";
  document.body.classList.toggle("starting", isStarter(source));
  restore(source);
  Object.assign(state.view, carried);
  Object.assign(state, { basis: {}, controls: null, suggested: null, mistakes: [], trouble: null });
  announce("opened");
  announce("kept");
  choose("odds");
  return read();
}

/** @type {typeof open} */
export function go(source, carried) {
  if (source !== addressed()) history.pushState(null, "", address(source));
  return open(source, carried);
}

/** @param {Promise<void>} opening */
async function thenType(opening) {
  await opening;
  if (state.view.source === NEW && document.activeElement?.matches("body, #new")) editors.text.goToEnd();
}

// A notice is about what was last done.
addEventListener("input", () => find("notice").replaceChildren(), true);
picker.onchange = () => go(picker.value);
find("new").onclick = () => thenType(go(NEW));
addEventListener("hashchange", () => {
  find("saving", HTMLDialogElement).close();
  open(addressed() || NEW);
});
find("restart").onclick = () => {
  if (hasUnsavedText() && !confirm("Throw away the text that you have typed?")) return;
  forget();
  open(state.view.source);
};

export async function start() {
  const problems = await listSources();
  if (problems) return fail(problems);
  const source = [addressed(), recall("source")].find(isListed) ?? NEW;
  history.replaceState(null, "", address(source));
  await thenType(open(source));
}
