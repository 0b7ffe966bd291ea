// Which values of a parameter meet a goal, or which is best.

import { answering } from "./answering.js";
import { find, offer, spoken } from "./dom.js";
import { recall, remember } from "./kept.js";
import { valuesAround } from "./params.js";
import { standing } from "./shown.js";
import { axes, entry, on, state } from "./state.js";
import { table } from "./table.js";

const [goal, over, bestOf] = ["goal", "over", "best-of"].map((id) => find(id, HTMLInputElement));
const [vary, best] = ["vary", "best"].map((id) => find(id, HTMLSelectElement));
/** Whether the form has been sent as it stands. */
let asked = false;
/** @type {Record<string, string>} The values that were typed for each parameter. */
let typed = {};

const question = () => ({
  goal: goal.value,
  best: best.value && `${best.value} ${bestOf.value}`,
  vary: vary.value,
  values: [over.value],
});
const { seek, outdate } = answering(
  "goal",
  "goal",
  () => (asked && vary.value ? question() : null),
  (answer) => [table(answer, answer.title, "goal-table")],
);

function show() {
  const param = state.controls?.params.find(({ name }) => name === vary.value);
  const usual =
    entry(state.view.sweep, vary.value) ?? (param ? valuesAround(param, param.ruled ? 41 : 21) : []);
  if (document.activeElement !== over) over.value = entry(typed, vary.value) ?? usual.join(",");
  find("best-field").hidden = !best.value;
  const { measure } = standing();
  const shown = state.controls?.measures.find(({ value }) => value === measure);
  bestOf.placeholder = shown?.name ?? measure;
  goal.placeholder = `${bestOf.placeholder} >= ${shown?.kind === "truth" ? "60%" : "3"}`;
}

function store() {
  const form = { goal: goal.value, vary: vary.value, best: best.value, bestOf: bestOf.value, typed, asked };
  remember(`goal:${state.view.source}`, form);
}

find("goal-form").onsubmit = (event) => {
  event.preventDefault();
  asked = true;
  store();
  seek();
};
find("goal-form").oninput = (event) => {
  if (event.target === over) typed = { ...typed, [vary.value]: over.value };
  asked = false;
  show();
  store();
  outdate();
};

on("opened", () => {
  const kept = recall(`goal:${state.view.source}`) ?? {};
  [goal.value, best.value, bestOf.value] = [kept.goal ?? "", kept.best ?? "", kept.bestOf ?? ""];
  [typed, asked] = [kept.typed ?? (kept.over ? { [kept.vary]: kept.over } : {}), kept.asked ?? false];
  offer(vary, [], kept.vary ?? "");
});

on("controls", () => {
  const params = state.controls?.params ?? [];
  const names = params.map(({ name }) => name);
  find("unvaried").hidden = names.length > 0;
  for (const id of ["goal-form", "goal-help"]) find(id).hidden = names.length === 0;
  const wanted = [vary.value, ...axes(), params.find(({ ruled }) => ruled)?.name, ...names];
  const choices = names.map((value) => ({ value, label: spoken(value) }));
  offer(vary, choices, wanted.find((name) => name && names.includes(name)) ?? "");
});
on("view", show);
