// The Rule and House rule tabs.

import { Editor, readOnly } from "./code.js";
import { find, make, problemNote } from "./dom.js";
import { revise } from "./kept.js";
import { NEW } from "./sources.js";
import { on, PARTS, state } from "./state.js";
import { choose } from "./tabs.js";

function names() {
  const { params = [], outputs = [], functions = [], builtins = [], variables = [] } = state.controls ?? {};
  return [
    ...builtins.map((label) => ({ label, detail: "built in" })),
    ...[...variables, ...outputs.map(({ value }) => value)].map((label) => ({ label, boost: 1 })),
    ...functions.map(({ name, signature }) => ({
      label: name,
      detail: signature.slice(name.length),
      boost: 1,
    })),
    ...params.map(({ name }) => ({ label: name, detail: "parameter", boost: 2 })),
  ];
}

/**
 * @param {Part} part
 * @param {string} label
 * @param {string} empty
 */
const editor = (part, label, empty) =>
  new Editor(find(part), { label, empty, names, edited: (text) => revise({ [part]: text }) });

export const editors = {
  text: editor("text", "Rule", "4d6kh3"),
  house: editor("house", "House rule", "# Write a change here, or pick a function below."),
};

/** @param {Problem} problem */
const partOf = ({ editor }) => editor ?? (state.view.house.trim() ? "house" : "text");

/** @param {Problem} problem */
function goTo(problem) {
  choose(partOf(problem));
  editors[partOf(problem)].select(problem.mark?.start ?? 0, problem.mark?.end ?? 0);
}

/** @param {Problem} problem */
function note(problem) {
  const onclick = () => goTo(problem);
  const line = problem.mark && `Line ${problem.mark.line}`;
  return problemNote(
    problem,
    line ? make("button", { type: "button", className: "quiet", onclick }, line) : null,
  );
}

/** The mistakes on show, and the texts that they were marked in. */
let marked = "";

/** @param {Problem[]} problems */
export function showMistakes(problems) {
  const wanted = JSON.stringify([problems, problems.length > 0 && [state.view.text, state.view.house]]);
  if (wanted === marked) return;
  marked = wanted;
  for (const part of PARTS) {
    const own = problems.filter((problem) => partOf(problem) === part);
    editors[part].mark(own);
    find(`${part}-mistakes`).replaceChildren(...own.map(note));
    find(`${part}-tab`).classList.toggle(
      "wrong",
      own.some(({ warning }) => !warning),
    );
  }
}

find("lagging").onclick = () => goTo(state.mistakes.find(({ warning }) => !warning) ?? state.mistakes[0]);

/** @param {string} definition */
function override(definition) {
  const { text } = editors.house;
  const gap = text === "" || text.endsWith("\n") ? "" : "\n";
  editors.house.edit(`${gap}override ${definition}`, text.length);
  editors.house.goToEnd();
}

/** Whether the rule has text of its own to edit. It stays in sight even if its file has gone. */
const isOwn = () => state.editable || state.view.text !== "";

function showHeads() {
  const { source, base, name, house } = state.view;
  const typed =
    source === NEW ? "Type dice, one mechanic a line, or a whole rule" : "Change it, and the odds follow";
  find("text-head").textContent = state.ruleFile ?? typed;
  find("house-head").textContent = `extends "${base || `${name}.rules`}"`;
  find("house-head").hidden = /^\s*extends\b/.test(house.replace(/#.*/g, ""));
}

function showTexts() {
  for (const part of PARTS) {
    // Loading the same text again would move the caret, and forget what Undo knows.
    if (editors[part].text === state.view[part]) continue;
    editors[part].load(state.view[part]);
    marked = "";
  }
  find("own").hidden = !isOwn();
  find("fixed").hidden = isOwn();
  showHeads();
}

/**
 * @param {string} name
 * @param {string} text
 * @param {boolean} open
 */
function source(name, text, open) {
  const frame = make("div", { className: "editor" }, readOnly(name, text.trimEnd()));
  return make("details", { open }, make("summary", {}, name), frame);
}

/** The functions and sources on show, and whether the tab to start on is yet to be chosen. */
let [shown, fresh] = ["", false];

function chooseTab() {
  choose(isOwn() && !state.view.house.trim() ? "text" : "house");
}

on("opened", () => {
  for (const part of PARTS) editors[part].load(state.view[part]);
  [shown, marked, fresh] = ["", "", true];
  showTexts();
  showMistakes([]);
  chooseTab();
  for (const id of ["functions", "sources"]) find(id).replaceChildren();
});
on("read", () => {
  showTexts();
  if (fresh) {
    chooseTab();
    find("primer", HTMLDetailsElement).open = state.view.source === NEW && innerWidth > 960;
  }
  fresh = false;
});
on("edited", showHeads);

on("controls", () => {
  const { functions = [], sources = [], source_names = [] } = state.controls ?? {};
  // The first is the one in the editor.
  const skipped = Number(isOwn());
  const wanted = JSON.stringify([functions, sources.slice(skipped)]);
  if (wanted === shown) return;
  shown = wanted;
  const button = (/** @type {Controls["functions"][0]} */ { signature, comment, text }) =>
    make(
      "button",
      { type: "button", className: "code", title: comment ?? "", onclick: () => override(text) },
      signature,
    );
  find("functions").replaceChildren(...functions.map(button));
  find("overrides").hidden = functions.length === 0;
  const extended = sources.flatMap((text, at) =>
    at < skipped ? [] : [source(source_names[at], text, at === 0)],
  );
  find("sources").replaceChildren(...extended);
});
