// Picks a rule or scenario, and keeps the controls in step with the house rule.

import { ask, Lane } from "./api.js";
import { find, make } from "./dom.js";
import { onEdit, showMistakes } from "./editor.js";
import "./goal.js";
import "./params.js";
import { settle } from "./results.js";
import "./roll.js";
import { onSaved } from "./saving.js";
import { announce, recall, remember, state } from "./state.js";
import "./tabs.js";
import { fitting, mended } from "./toolbar.js";

/** How long typing must pause before the text is checked. */
const PAUSE = 200;

const picker = find("source", HTMLSelectElement);
const [opening, checking] = [new Lane("open"), new Lane("controls")];
let pause = 0;

async function listSources() {
  const { answer, problems = [] } = await ask("catalog", {});
  if (!answer) return settle(null, problems);
  state.folder = answer.folder;
  const chosen = picker.value;
  const groups = answer.groups.map(({ name, items }) => {
    const options = items.map(({ source, title }) =>
      make("option", { value: source }, title ? `${source}: ${title}` : source),
    );
    return make("optgroup", { label: name }, ...options);
  });
  picker.replaceChildren(...groups);
  picker.value = chosen;
  return answer.groups[0].items[0].source;
}

/** @param {string} source */
async function open(source) {
  clearTimeout(pause);
  checking.stop();
  picker.value = source;
  find("results").ariaBusy = "true";
  const { answer, problems } = await opening.ask({ view: { source } });
  if (!answer && !problems) return;
  remember("source", source);
  history.replaceState(null, "", `#${encodeURIComponent(source)}`);
  const opened = answer ?? { ...state.opened, source, set: {}, sweep: {}, house: "", base: "" };
  const kept = recall(`view:${source}`);
  const view = { ...opened, ...kept?.view, source, base: opened.base };
  Object.assign(state, { opened, view, controls: null, soundHouse: "", mistakes: [] });
  document.body.classList.toggle("unopened", !answer);
  const outdated = answer && kept && JSON.stringify(kept.opened) !== JSON.stringify(opened);
  find("notice").textContent = outdated
    ? "The file has changed since this view. Start over to read it afresh."
    : "";
  find("lagging").hidden = true;
  announce("opened");
  if (answer) check();
  else settle(null, problems ?? []);
}

async function check() {
  const { house } = state.view;
  const { answer, problems } = await checking.ask({ view: state.view });
  if (problems) {
    showMistakes(problems);
    document.body.classList.toggle("unopened", !state.controls && !house);
    return settle(null, problems);
  }
  if (!answer || house !== state.view.house) return;
  const before = state.controls;
  state.mistakes = answer.problems;
  if (answer.sound) state.soundHouse = house;
  if (answer.sound || !before) state.controls = answer;
  find("lagging").hidden = answer.sound;
  document.title = `${answer.title} · Sortilege`;
  // A scenario's own charts were not made to compare a house rule that it did not have.
  const outgrown =
    state.view.kind === "saved" && answer.sound && answer.house !== (state.opened.house !== "");
  state.view = { ...state.view, ...mended(), ...(outgrown ? fitting() : {}) };
  announce("controls");
  announce("view");
}

onEdit(() => {
  clearTimeout(pause);
  find("results").ariaBusy = "true";
  pause = window.setTimeout(check, PAUSE);
});
onSaved(listSources);
picker.onchange = () => open(picker.value);
addEventListener("hashchange", () => open(decodeURIComponent(location.hash.slice(1))));
find("restart").onclick = () => {
  const { source, house } = state.view;
  if (
    house.trim() !== state.opened.house.trim() &&
    !confirm("Throw away the house rule that you have typed?")
  )
    return;
  for (const kept of ["view", "goal"]) remember(`${kept}:${source}`, null);
  open(source);
};

const first = await listSources();
const listed = (/** @type {string} */ source) => [...picker.options].some(({ value }) => value === source);
const wanted = new URLSearchParams(`source=${location.hash.slice(1)}`).get("source");
if (first) await open([wanted, recall("source")].find(listed) ?? first);
