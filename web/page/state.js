// What the page holds, and who hears of its changes.

/**
 * - `opened`: another rule or scenario was picked; `read`: its files were read.
 * - `edited`: a text, or something else that the controls come from, changed; `changing`: new controls and figures are on their way.
 * - `controls`, `view`, `trouble`: that part of the state changed; `kept`: what the browser keeps did.
 * - `measure`: the user picked one; `tab`: another tab is on show.
 * - `outdated`: the server is gone, or its folder or files are not as the page has them.
 * @typedef {"opened" | "read" | "edited" | "changing" | "controls" | "view" | "trouble" | "kept" | "measure" | "tab" | "outdated"} Topic
 */

/** The parts of a view that are typed in an editor: the rule's own text, and the house rule. */
export const PARTS = /** @type {const} */ (["text", "house"]);

export const state = {
  folder: "",
  catalog: /** @type {Catalog} */ ({}),
  /** As the files on disk have it. */
  opened: /** @type {View} */ ({}),
  view: /** @type {View} */ ({}),
  /** The files that `opened` came from. */
  files: /** @type {Stamps} */ ({}),
  /** Every file that the controls came from. A question is answered only while these hold. */
  basis: /** @type {Stamps} */ ({}),
  /** The files as the user last saw them, which is all that Save may replace. */
  seen: /** @type {Stamps} */ ({}),
  /** Whether the rule's own text can be edited, and the file that holds it, if one does. */
  editable: false,
  ruleFile: /** @type {string | null} */ (null),
  texts: /** @type {Record<Part, TextState>} */ ({}),
  /** Those of the last texts that were sound. */
  controls: /** @type {Controls | null} */ (null),
  /** What is worth showing until the user chooses. */
  suggested: /** @type {Partial<Answers["suggest"]> | null} */ (null),
  /** The mistakes in the editors' texts. */
  mistakes: /** @type {Problem[]} */ ([]),
  /** Why the files cannot be read, if they cannot. */
  trouble: /** @type {Problem[] | null} */ (null),
};

const events = new EventTarget();

/**
 * @param {Topic} topic
 * @param {() => void} listener
 */
export const on = (topic, listener) => events.addEventListener(topic, listener);

/** @param {Topic} topic */
export const announce = (topic) => events.dispatchEvent(new Event(topic));

/** Whether an answer about `shownView` is one about the text on screen and the files on disk. */
export const isInStep = () =>
  !state.trouble && PARTS.every((part) => state.texts[part].sound === state.view[part]);

/** The swept names in order, less any left over from a house rule that has changed. */
export function axes() {
  const isParam = (/** @type {string} */ name) => state.controls?.params.some((param) => param.name === name);
  return Object.keys(state.view.sweep).filter(
    (name) => isParam(name) || Object.hasOwn(state.opened.sweep, name),
  );
}

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {string} name
 */
export const without = (record, name) =>
  Object.fromEntries(Object.entries(record).filter(([own]) => own !== name));

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {string} name
 */
export const entry = (record, name) => (Object.hasOwn(record, name) ? record[name] : undefined);

/** `randomUUID` is missing at a plain `http` address, where the static page may be. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
