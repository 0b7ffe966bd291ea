// Keeps the view and its controls in step with the editors and with the disk.

import { ask, Lane } from "./api.js";
import { find } from "./dom.js";
import { showMistakes } from "./editors.js";
import { clashes, merge } from "./kept.js";
import { fittingKind } from "./shown.js";
import { listSources } from "./sources.js";
import { announce, on, PARTS, state } from "./state.js";

/** How long typing must pause before the text is checked. */
const PAUSE = 200;
/** How often the server is asked whether the files are as they were. */
const POLL = 1000;

const [opening, checking, suggesting] = [new Lane("open"), new Lane("controls"), new Lane("suggest")];
let pause = 0;
/** How many readings of the disk are under way. */
let readings = 0;
/** Whether a question has been refused as outdated since the last reading began. */
let behind = false;

/** @param {Problem[]} problems */
export function fail(problems) {
  state.trouble = problems;
  document.body.classList.toggle("unopened", !state.controls);
  document.body.classList.toggle(
    "textless",
    !state.controls && !state.editable && !state.view.text && !state.view.house,
  );
  announce("trouble");
}

/** Reads the files afresh, and keeps what the user has changed. */
export async function read() {
  clearTimeout(pause);
  checking.stop();
  suggesting.stop();
  if (!state.trouble) announce("changing");
  behind = false;
  readings += 1;
  try {
    const { answer, problems } = await opening.ask({ view: { source: state.view.source }, files: {} });
    if (problems) fail(problems);
    if (!answer) return;
    merge(answer);
    state.basis = answer.files;
    announce("read");
    await check();
  } finally {
    readings -= 1;
  }
}

/** Builds the controls from the editors' texts or, while those have a mistake, from the latest that are sound. */
async function check() {
  const { view, texts } = state;
  const isCurrent = () =>
    ["source", ...PARTS, "measures", "sheet"].every(
      (part) => Reflect.get(view, part) === Reflect.get(state.view, part),
    );
  const tries = [
    [view.text, view.house],
    [texts.text.sound, texts.house.sound],
    [view.text, ""],
    [texts.text.sound, ""],
  ];
  /** @type {Controls[]} */
  const answers = [];
  for (const [text, house] of new Map(tries.map((pair) => [JSON.stringify(pair), pair])).values()) {
    const { answer, problems, outdated } = await checking.ask({ view: { ...view, text, house } });
    if (problems && !outdated) fail(problems);
    if (!answer || !isCurrent()) return;
    answers.push(answer);
    if (!answer.sound) continue;
    state.suggested ??= await suggestion({ ...view, text, house });
    if (!isCurrent()) return;
    [texts.text.sound, texts.house.sound] = [text, house];
    break;
  }
  const [typed, last] = [answers[0], answers[answers.length - 1]];
  Object.assign(state, {
    basis: { ...typed.files, ...last.files, ...state.files },
    mistakes: typed.problems,
  });
  showMistakes(state.mistakes);
  if (last.sound) take(last);
  else fail(typed.problems);
}

/** @param {View} view */
async function suggestion(view) {
  const { answer, problems } = await suggesting.ask({ view });
  // If the rule cannot be played, the odds will say why.
  return answer ?? (problems ? {} : null);
}

/** @param {Controls} controls */
function take(controls) {
  // A scenario's own charts were not made to compare a house rule that it did not have.
  const { view, opened } = state;
  const isNews = controls.house !== state.controls?.house && controls.house !== (opened.house !== "");
  Object.assign(state, { controls, trouble: null });
  if (view.kind === "saved" && isNews && state.texts.house.sound === view.house) view.kind = fittingKind();
  document.body.classList.remove("unopened", "textless");
  document.title = `${controls.title} · Sortilege`;
  announce("controls");
  announce("view");
}

/** Brings the list of files up to date as well. */
export async function reread() {
  await Promise.all([read(), listSources()]);
  announce("kept");
}

async function catchUp() {
  if (!behind && !state.trouble) await ask("unchanged", {});
  if (readings > 0) return;
  if (!behind) return state.trouble && read();
  const before = state.basis;
  await reread();
  const changed = Object.keys(before).filter((name) => (state.basis[name] ?? before[name]) !== before[name]);
  // A clash has a notice of its own, and what the open dialog has just saved is no news.
  if (changed.length > 0 && clashes().length === 0 && !find("saving", HTMLDialogElement).open)
    find("notice").textContent = `Changed on disk, and read afresh: ${changed.join(", ")}`;
}

let polling = false;
async function poll() {
  if (document.hidden || polling || readings > 0 || !state.view.source) return;
  polling = true;
  await catchUp().finally(() => {
    polling = false;
  });
}
setInterval(poll, POLL);
document.addEventListener("visibilitychange", poll);

on("outdated", () => {
  behind = true;
  if (!state.trouble) announce("changing");
});
on("edited", () => {
  clearTimeout(pause);
  pause = window.setTimeout(() => (state.trouble ? read() : check()), PAUSE);
});
