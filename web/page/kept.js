// Keeps the view through reloads, and carries it over when its files change on disk.
//
// Each tab has a record of its own, and a new tab starts from the latest. Unsaved text is also kept
// under an id, which no other tab writes over and no renaming of a file hides.

import { announce, newId, PARTS, state } from "./state.js";
import { get, put, sharedKeys } from "./storage.js";

const TEXT = "sortilege-text:";
const STORES = /** @type {const} */ (["sessionStorage", "localStorage"]);
/** The parts of a view that Save writes over a scenario's own. */
const SETTINGS = /** @type {const} */ ([
  "set",
  "sweep",
  "engine",
  "trials",
  "theme",
  "width",
  "measures",
  "sheet",
  "style",
  "tables",
]);

/** @type {SheetView} */
export const NO_SHEET = { file: "", tab: "", names: [], condition: "", columns: {} };

/** The texts that this tab last kept under their ids. */
const lastText = { text: "", house: "" };

const key = (/** @type {string} */ name, folder = state.folder) => `sortilege:${folder}:${name}`;
const same = (/** @type {unknown} */ a, /** @type {unknown} */ b) => JSON.stringify(a) === JSON.stringify(b);
const sameText = (/** @type {string} */ a, /** @type {string} */ b) => a.trim() === b.trim();

/**
 * @param {string} name
 * @param {unknown} value `null` forgets it.
 */
export function remember(name, value) {
  for (const store of STORES) put(store, key(name), value);
}

/** @param {string} name */
export const recall = (name) => get("sessionStorage", key(name)) ?? get("localStorage", key(name));

/** @returns {KeptText | null} */
const keptText = (id = "") => get("localStorage", TEXT + id);

/** Every unsaved text, of any tab, rule or folder. */
export function keptTexts() {
  const ids = sharedKeys().flatMap((name) => (name.startsWith(TEXT) ? [name.slice(TEXT.length)] : []));
  return ids.flatMap((id) => {
    const kept = keptText(id);
    return kept ? [{ id, ...kept }] : [];
  });
}

/** @param {Part} part */
export const isEdited = (part) =>
  ![state.opened[part], state.texts[part].saved].some(
    (text) => text !== null && sameText(text, state.view[part]),
  );

const isUnsaved = (/** @type {Part} */ part) => state.view[part].trim() !== "" && isEdited(part);
export const hasUnsavedText = () => PARTS.some(isUnsaved);

/**
 * Which editor's text a file holds, if it is a rule.
 * @param {string} name
 * @returns {Part | null}
 */
export const partIn = (name) => (name === state.ruleFile ? "text" : name.endsWith(".toml") ? null : "house");

/**
 * Whether the view says something else than one of the files that it was opened from.
 * @param {string} name
 */
function differsFrom(name) {
  const { view, opened } = state;
  const part = partIn(name);
  if (part) return !sameText(view[part], opened[part]);
  const holdsDice = !state.ruleFile && !sameText(view.text, opened.text);
  return holdsDice || SETTINGS.some((setting) => !same(view[setting], opened[setting]));
}

/** The files that changed on disk while the view held changes to them too. */
export const clashes = () =>
  Object.keys(state.files).filter((name) => state.seen[name] !== state.files[name]);

/** @param {Part} part */
function keepText(part) {
  const [own, text] = [state.texts[part], state.view[part]];
  const there = keptText(own.id);
  // Another tab started from the same text, and has changed it.
  if (there && there.text !== lastText[part]) own.id = "";
  lastText[part] = text;
  if (isUnsaved(part)) {
    own.id ||= newId();
    put("localStorage", TEXT + own.id, { folder: state.folder, source: state.view.source, part, text });
  } else if (own.id) {
    put("localStorage", TEXT + own.id, null);
    own.id = "";
  }
}

/** @param {boolean} latest Whether a new tab should start from this one. */
function store(latest) {
  for (const [name, stamp] of Object.entries(state.files)) if (!differsFrom(name)) state.seen[name] = stamp;
  for (const part of PARTS) keepText(part);
  const { view, opened, seen, texts } = state;
  for (const store of latest ? STORES : STORES.slice(0, 1))
    put(store, key(`view:${view.source}`), { view, opened, seen, texts });
  announce("kept");
}

/**
 * Changes the view without asking for new figures.
 * @param {Partial<View>} changes
 */
export function keep(changes) {
  state.view = { ...state.view, ...changes };
  const latest = get("localStorage", key(`view:${state.view.source}`));
  const otherText = PARTS.some((part) => keptText(latest?.texts?.[part].id));
  store(PARTS.some((part) => part in changes) || hasUnsavedText() || !otherText);
}

/** @param {Partial<View>} changes */
export function change(changes) {
  keep(changes);
  announce("view");
}

/**
 * The same for a part of the view that the controls come from, or that names a file.
 * @param {Partial<View>} changes
 */
export function revise(changes) {
  keep(changes);
  announce("edited");
}

/**
 * A record with all its parts, which one from version 0.1.0 lacks.
 * @param {string} source
 * @param {Partial<KeptView>} record
 * @returns {KeptView}
 */
function whole(source, record) {
  const bare = {
    source,
    set: {},
    sweep: {},
    text: "",
    house: "",
    base: "",
    measures: [],
    sheet: NO_SHEET,
    style: {},
    tables: [],
  };
  const [view, opened] = [record.view, record.opened].map((it) => /** @type {View} */ ({ ...bare, ...it }));
  const untouched = (/** @type {Part} */ part) => ({ saved: null, sound: opened[part], id: "" });
  const texts = record.texts ?? { text: untouched("text"), house: untouched("house") };
  return { view, opened, seen: record.seen ?? {}, texts };
}

/**
 * Takes up what was kept for a rule or scenario. `merge` then brings it up to date.
 * @param {string} source
 */
export function restore(source) {
  const [own, latest] = STORES.map((store) => get(store, key(`view:${source}`)));
  const [mine, other] = [own ?? latest, latest].map((record) => whole(source, record ?? {}));
  for (const part of PARTS) {
    if (!mine.texts[part].id && keptText(other.texts[part].id)) {
      [mine.view[part], mine.opened[part]] = [other.view[part], other.opened[part]];
      [mine.texts[part], mine.seen] = [other.texts[part], other.seen];
    }
    lastText[part] = mine.view[part];
  }
  Object.assign(state, mine, { files: {}, editable: false, ruleFile: null });
}

/**
 * Each entry as the user has it if they changed it, and else as the disk has it.
 * @template {object} T
 * @param {T} before
 * @param {T} mine
 * @param {T} disk
 * @returns {T}
 */
function merged(before, mine, disk) {
  const [was, own, fresh] = [before, mine, disk].map((record) => new Map(Object.entries(record)));
  const first = same([...was.keys()], [...own.keys()]) ? fresh : own;
  const names = new Set([...first.keys(), ...own.keys(), ...fresh.keys()]);
  const entries = [...names].map((name) => [
    name,
    (same(was.get(name), own.get(name)) ? fresh : own).get(name),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/**
 * Lays the user's changes over the files as they were just read.
 * @param {Answers["open"]} answer
 */
export function merge({ files, more, rule_file, ...rest }) {
  const { view, opened } = state;
  const disk = { ...rest, ...more, text: more.text ?? "" };
  const next = {
    ...merged(opened, view, disk),
    set: merged(opened.set, view.set, disk.set),
    sweep: merged(opened.sweep, view.sweep, disk.sweep),
    style: merged(opened.style, view.style, disk.style),
  };
  for (const part of PARTS) {
    const rewritten = disk[part] !== opened[part];
    const follows = rewritten && !isEdited(part) && !sameText(disk[part], view[part]);
    next[part] = follows ? disk[part] : view[part];
    if (rewritten) state.texts[part].saved = null;
  }
  // A record with no stamps has still seen files that give the same view.
  const isAlike = [...SETTINGS.slice(0, 6), PARTS[1]].every((part) => same(opened[part], disk[part]));
  if (Object.keys(state.seen).length === 0 && isAlike) state.seen = { ...files };
  Object.assign(state, {
    view: next,
    opened: disk,
    files,
    editable: more.text !== null,
    ruleFile: rule_file,
  });
  store(false);
}

/**
 * Leaves an editor's text among the unsaved texts, so that another can take its place.
 * @param {Part} part
 * @param {string} [id] The kept text that does.
 */
export function setAside(part, id = "") {
  keepText(part);
  state.texts[part].id = id;
  lastText[part] = keptText(id)?.text ?? "";
}

/** @param {string} id */
export function discard(id) {
  const kept = keptText(id);
  put("localStorage", TEXT + id, null);
  if (!kept) return;
  const [name, part] = [key(`view:${kept.source}`, kept.folder), kept.part ?? "house"];
  for (const store of STORES) {
    const record = get(store, name);
    if (record?.texts?.[part].id !== id) continue;
    [record.view[part], record.texts[part].id] = [record.opened[part], ""];
    put(store, name, record);
  }
}

/** Forgets the view on show, and its texts. */
export function forget() {
  for (const part of PARTS) discard(state.texts[part].id);
  for (const kept of ["view", "goal"]) remember(`${kept}:${state.view.source}`, null);
}

// A record from version 0.1.0 gives its text no id.
for (const name of sharedKeys()) {
  const [, folder, source] = /^sortilege:(.*):view:(.*)$/.exec(name) ?? [];
  const old = source ? get("localStorage", name) : null;
  const text = old?.view?.house;
  if (!text?.trim() || old.texts || sameText(text, old.opened?.house ?? "")) continue;
  const record = whole(source, old);
  record.texts.house.id = old.textId || newId();
  put("localStorage", TEXT + record.texts.house.id, { folder, source, text });
  put("localStorage", name, record);
}

const ownIds = () => Object.values(state.texts).flatMap(({ id }) => id || []);
addEventListener("storage", (event) => {
  if (event.newValue && ownIds().some((id) => event.key === TEXT + id)) store(false);
  else if (event.key?.startsWith(TEXT)) announce("kept");
});
// Another tab may have thrown away a text that this one still shows.
addEventListener("pagehide", () => ownIds().length > 0 && store(false));
