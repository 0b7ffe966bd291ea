// Saving the view as a scenario, and choosing between two versions of a file.

import { ask } from "./api.js";
import { find, make, problemNotes } from "./dom.js";
import { editors } from "./editors.js";
import { forget, isEdited, keep, partIn, recall, remember, setAside } from "./kept.js";
import { go } from "./opening.js";
import { reread } from "./reading.js";
import { IN_BROWSER } from "./server.js";
import { asScenario } from "./shown.js";
import { isStarter, listSources } from "./sources.js";
import { PARTS, state } from "./state.js";

const dialog = find("saving", HTMLDialogElement);
const name = find("name", HTMLInputElement);
/** The files whose two versions are on show, as the disk had them. */
let compared = /** @type {Stamps} */ ({});
/** Whether the last attempt was to save the rule's own file and nothing else. */
let ruleOnly = false;

/** Whether there is a rule's text to save by itself. Plain dice have no file but the scenario. */
const hasRule = () =>
  state.ruleFile ? isEdited("text") : isStarter(state.view.source) && Boolean(state.controls?.extendable);

/**
 * @param {Node[]} notes
 * @param {Stamps} [files] Those that the user must choose a version of.
 */
function tell(notes, files = {}) {
  const asking = Object.keys(files).length > 0;
  compared = files;
  find("save-news").replaceChildren(...notes);
  dialog.classList.toggle("comparing", asking);
  for (const id of ["overwrite", "keep-file"]) find(id).hidden = !asking;
  find("save-submit").hidden = asking;
  find("save-rule").hidden = asking || !hasRule();
  find("save-also").textContent =
    state.ruleFile && hasRule() ? `Your changes to the rule go into ${state.ruleFile}.` : "";
}

/**
 * A text, with the lines marked that the other version has fewer of.
 * @param {string} heading
 * @param {string} text
 * @param {string} other
 */
function version(heading, text, other) {
  /** @type {Map<string, number>} */
  const unmatched = new Map();
  for (const line of other.split("\n")) unmatched.set(line, (unmatched.get(line) ?? 0) + 1);
  const lines = text.split("\n").map((line) => {
    const left = unmatched.get(line) ?? 0;
    unmatched.set(line, left - 1);
    return left > 0 || line === "" ? `${line}\n` : make("ins", {}, `${line}\n`);
  });
  const whole = make("pre", { className: "code", tabIndex: 0, ariaLabel: heading });
  for (const line of lines) whole.append(line);
  return make("div", { className: "version" }, make("p", {}, make("b", {}, heading)), whole);
}

/** @param {Answers["save"]} answer */
function compare({ conflicts, files, lost_charts }) {
  const pair = (/** @type {Conflict} */ { name, on_disk, yours }) => {
    const known = Object.hasOwn(state.seen, name) || Object.hasOwn(state.files, name);
    const loses = name === state.view.source && lost_charts.length > 0;
    const reasons = [
      state.seen[name] !== files[name] &&
        (known ? "has changed on disk since you read it" : "is there already"),
      loses && `would lose the charts that these settings cannot draw: ${lost_charts.join(", ")}`,
    ];
    const message = `${name} ${reasons.filter(Boolean).join(", and ")}.`;
    const both = [version(`${name} on disk`, on_disk, yours), version(`${name} as yours`, yours, on_disk)];
    return [
      ...problemNotes([{ warning: true, message, hints: [] }]),
      make("div", { className: "versions" }, ...both),
    ];
  };
  const advice = make("p", { className: "aside" }, "Nothing is saved yet. To keep both, type another name.");
  tell([...conflicts.flatMap(pair), advice], files);
  for (const text of dialog.querySelectorAll("pre"))
    text.scrollTop = (text.querySelector("ins")?.offsetTop ?? 0) - text.clientHeight / 3;
  name.focus();
}

/**
 * Takes note that the files that are open now say what this view does.
 * @param {View} view
 * @param {Stamps} files
 */
async function stay(view, files) {
  Object.assign(state.seen, files);
  state.files = {};
  for (const part of ruleOnly ? PARTS.slice(0, 1) : PARTS) state.texts[part].saved = view[part];
  // The file may have more measures or fewer columns than were sent, and is right.
  if (!ruleOnly)
    Object.assign(state.opened, { measures: view.measures, sheet: view.sheet, tables: view.tables });
  keep({ text: state.view.text });
  await reread();
}

/**
 * Goes on in the file that was written, with what it does not hold left as it is on screen.
 * @param {View} view
 * @param {string} file
 */
async function move(view, file) {
  const { source, name, base, text, ...settings } = view;
  const { measure, kind, output, ranges } = view;
  remember(`goal:${file}`, recall(`goal:${source}`));
  // The file says it all, and an older view of it must not hide that.
  remember(`view:${file}`, null);
  await listSources();
  forget();
  await go(file, ruleOnly ? settings : { measure, kind, output, ranges });
}

/** @param {boolean} overwrite Whether the user chose their own version of the files on show. */
async function save(overwrite) {
  const chosen = overwrite ? compared : {};
  await reread();
  const view = { ...asScenario(state.view), name: name.value.trim().replace(/\.(toml|rules)$/, "") };
  const seen = { ...state.seen, ...chosen };
  const { answer, problems = [] } = await ask("save", {
    view,
    overwrite,
    seen,
    rule_only: ruleOnly,
    files: {},
  });
  if (!answer)
    return tell([
      make("p", {}, "Nothing was saved. The browser keeps your text."),
      ...problemNotes(problems),
    ]);
  if (!answer.written) return compare(answer);
  const last = answer.written.at(-1) ?? view.source;
  const staying = last === view.source || (ruleOnly && state.ruleFile !== null);
  await (staying ? stay(view, answer.files) : move(view, last));
  const command = `sortilege run ${/^[\w./-]+$/.test(last) ? last : `"${last}"`}`;
  const where = IN_BROWSER ? [" That is in this browser; Files downloads a copy."] : [];
  const more = ruleOnly ? where : [...where, " For every file, run ", make("code", {}, command)];
  const done = make(
    "p",
    {},
    `Saved ${new Intl.ListFormat("en-GB").format(answer.written) || "as it was"}.`,
    ...more,
  );
  const message = `The copy leaves out the charts that these settings cannot draw: ${answer.lost_charts.join(", ")}.`;
  const lost = answer.lost_charts.length > 0 && !staying ? [{ warning: true, message, hints: [] }] : [];
  tell([make("div", { className: "done" }, done), ...problemNotes([...lost, ...answer.problems])]);
  find("save-close").focus();
}

/** Saves nothing, and shows the disk's version of the files that the view was opened from. */
function keepFiles() {
  const own = Object.keys(compared).filter((file) => Object.hasOwn(state.files, file));
  const { text, house } = state.view;
  const parts = own.flatMap((file) => partIn(file) ?? (state.ruleFile ? [] : PARTS[0]));
  if (own.some((file) => !partIn(file))) keep({ ...state.opened, text, house });
  for (const part of parts) {
    setAside(part);
    editors[part].edit(state.opened[part]);
  }
  dialog.close();
  reread();
}

function offerToSave() {
  if (dialog.open) return;
  name.value = state.view.name ?? "";
  find("folder").textContent = [
    IN_BROWSER ? "this browser" : state.folder,
    ...(state.opened.kind === "saved" ? state.view.source.split("/").slice(0, -1) : []),
  ].join("/");
  tell([]);
  dialog.showModal();
  name.select();
}

find("save-form").onsubmit = (event) => {
  event.preventDefault();
  ruleOnly = false;
  save(false);
};
find("save-rule").onclick = () => {
  ruleOnly = true;
  save(false);
};
find("overwrite").onclick = () => save(true);
find("keep-file").onclick = keepFiles;
name.oninput = () => tell([]);
find("save").onclick = offerToSave;
find("save-close").onclick = () => dialog.close();
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  offerToSave();
});
