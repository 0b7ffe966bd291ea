// The measure on show, and those that the user has typed and named.

import { Lane } from "./api.js";
import { find, make, offer, problemNotes, refill } from "./dom.js";
import { change, revise } from "./kept.js";
import { shownView, standing } from "./shown.js";
import { announce, entry, on, state } from "./state.js";

const OWN = "\n";

const lane = new Lane("controls", "measure");
const menu = find("measure", HTMLSelectElement);
const [formula, name] = ["measure-text", "measure-name"].map((id) => find(id, HTMLInputElement));
const news = find("measure-news");
/** The measure that the form will replace, if any. */
let editing = "";

/** @param {string} measure */
function item(measure) {
  const edit = () => {
    const { formula: text = measure, name: called = null } =
      state.controls?.measures.find(({ value }) => value === measure) ?? {};
    [formula.value, name.value, editing] = [text, called ?? "", measure];
    formula.focus();
  };
  const remove = () => {
    const measures = state.view.measures.filter((other) => other !== measure);
    revise({ measures, ...(state.view.measure === measure && { measure: "" }) });
    formula.focus();
  };
  const button = (/** @type {string} */ verb, /** @type {() => void} */ onclick) =>
    make("button", { type: "button", className: "quiet", ariaLabel: `${verb} ${measure}`, onclick }, verb);
  return make("li", {}, make("code", {}, measure), button("Edit", edit), button("Remove", remove));
}

function show() {
  const { controls } = state;
  if (!controls) return;
  const choices = controls.measures.map(({ value, label }) => ({
    value,
    label,
    disabled: Boolean(entry(controls.faulty, value)),
  }));
  offer(menu, [...choices, { value: OWN, label: "Your own…" }], standing().measure);
}

menu.onchange = () => {
  if (menu.value !== OWN) {
    announce("measure");
    return change({ measure: menu.value });
  }
  show();
  find("own-measure").hidden = false;
  formula.placeholder = menu.value;
  formula.focus();
};

find("measure-form").onsubmit = async (event) => {
  event.preventDefault();
  const measure = [formula.value.trim(), name.value.trim()].filter(Boolean).join(" as ");
  const own = state.view.measures;
  const measures = [...new Set([...own.map((old) => (old === editing ? measure : old)), measure])];
  const { answer, problems } = await lane.ask({ view: { ...shownView(), measure, measures } });
  const mistakes = answer ? entry(answer.faulty ?? {}, measure) : problems;
  news.replaceChildren(...problemNotes(mistakes ?? []));
  if (!answer || mistakes) return;
  [formula.value, name.value, editing] = ["", "", ""];
  announce("measure");
  revise({ measure, measures });
};

function close() {
  find("own-measure").hidden = true;
  news.replaceChildren();
  editing = "";
}
find("measure-close").onclick = () => {
  close();
  menu.focus();
};

on("view", show);
on("controls", () => refill(find("own-measures"), state.view.measures.map(item)));
on("opened", () => {
  lane.stop();
  close();
});
