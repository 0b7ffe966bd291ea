// The view, which the browser keeps so that a reload loses nothing, and who hears of its changes.

/** @typedef {"view" | "controls" | "opened"} Topic */

export const state = {
  folder: "",
  /** As it was when the rule or scenario was picked. */
  opened: /** @type {View} */ ({}),
  view: /** @type {View} */ ({}),
  /** Those of the last house rule that was sound. */
  controls: /** @type {Controls | null} */ (null),
  /** That rule's text, which the charts keep to while the editor's has a mistake. */
  soundHouse: "",
  /** The mistakes in the editor's text. */
  mistakes: /** @type {Problem[]} */ ([]),
};

const events = new EventTarget();

/**
 * @param {Topic} topic
 * @param {() => void} listener
 */
export const on = (topic, listener) => events.addEventListener(topic, listener);

/** @param {Topic} topic */
export const announce = (topic) => events.dispatchEvent(new Event(topic));

/** @param {string} name */
const key = (name) => `sortilege:${state.folder}:${name}`;

/**
 * @param {string} name
 * @param {unknown} value `null` forgets it.
 * @returns {boolean} Whether the browser took it.
 */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(key(name));
    else localStorage.setItem(key(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} name */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(key(name)) ?? "null");
  } catch {
    return null;
  }
}

let kept = true;

// Where the browser keeps nothing, it at least asks before the page is left.
addEventListener("beforeunload", (event) => {
  if (!kept) event.preventDefault();
});

/**
 * Changes the view without asking for new figures.
 * @param {Partial<View>} changes
 */
export function keep(changes) {
  state.view = { ...state.view, ...changes };
  kept = remember(`view:${state.view.source}`, { view: state.view, opened: state.opened });
}

/** @param {Partial<View>} changes */
export function change(changes) {
  keep(changes);
  announce("view");
}

/** The view that the figures on show are of. */
export const shownView = () => ({ ...state.view, house: state.soundHouse });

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
