// Which values of a parameter meet a goal. Once asked, the answer follows the view.

import { Lane } from "./api.js";
import { find, make, offer, problemNotes, spoken } from "./dom.js";
import { valuesAround } from "./params.js";
import { axes, entry, on, recall, remember, shownView, state } from "./state.js";
import { table } from "./table.js";

const lane = new Lane("goal");
const [goal, over] = ["goal", "over"].map((id) => find(id, HTMLInputElement));
const vary = find("vary", HTMLSelectElement);
const answers = find("answers");
let [asked, timer] = [false, 0];

function suggestValues() {
  const param = state.controls?.params.find(({ name }) => name === vary.value);
  over.value = (entry(state.view.sweep, vary.value) ?? (param ? valuesAround(param, 21) : [])).join(",");
}

const store = () =>
  remember(`goal:${state.view.source}`, { goal: goal.value, vary: vary.value, over: over.value, asked });

async function seek() {
  clearTimeout(timer);
  answers.ariaBusy = "true";
  const slow = setTimeout(() => answers.replaceChildren(make("progress", { ariaLabel: "Working" })), 400);
  const { answer, problems } = await lane.ask({
    view: shownView(),
    goal: goal.value,
    vary: vary.value,
    values: [over.value],
  });
  clearTimeout(slow);
  if (!answer && !problems) return;
  answers.replaceChildren(
    ...(answer ? [table(answer, answer.title, "goal-table")] : problemNotes(problems ?? [])),
  );
  answers.ariaBusy = "false";
}

find("goal-form").onsubmit = (event) => {
  event.preventDefault();
  asked = true;
  store();
  seek();
};
find("goal-form").oninput = (event) => {
  if (event.target === vary) suggestValues();
  store();
};

on("opened", () => {
  const kept = recall(`goal:${state.view.source}`) ?? {};
  clearTimeout(timer);
  lane.stop();
  answers.replaceChildren();
  [goal.value, over.value, asked] = [kept.goal ?? "", kept.over ?? "", kept.asked ?? false];
  offer(vary, [], kept.vary ?? "");
});

on("controls", () => {
  const free = state.controls?.params.filter(({ ruled }) => !ruled).map(({ name }) => name) ?? [];
  const chosen = [vary.value, ...axes(), ...free].find((name) => free.includes(name)) ?? "";
  const moved = chosen !== vary.value;
  offer(
    vary,
    free.map((value) => ({ value, label: spoken(value) })),
    chosen,
  );
  if (moved) suggestValues();
});

on("view", () => {
  goal.placeholder = `${state.view.measure} >= ${state.view.measure.startsWith("chance") ? "60%" : "3"}`;
  if (!asked) return;
  // The chart comes first, so this waits for a slider to rest.
  lane.stop();
  answers.ariaBusy = "true";
  clearTimeout(timer);
  timer = window.setTimeout(seek, 400);
});
