// The kind of chart, and the options.

import { find, offer } from "./dom.js";
import { change } from "./kept.js";
import { axisCount, canDraw, fittingKind, KINDS, lacksAxes, outputsFor, standing } from "./shown.js";
import { axes, on, state } from "./state.js";

const ENGINES = [
  { value: "auto", label: "Exact where quick" },
  { value: "exact", label: "Exact" },
  { value: "simulate", label: "Simulate" },
];
const TRIALS = [1e4, 1e5, 1e6, 1e7, 1e8].map((count) => ({
  value: String(count),
  label: count.toLocaleString("en"),
}));

const menu = (/** @type {string} */ id) => find(id, HTMLSelectElement);
const ownChoice = (/** @type {string} */ value) => [{ value, label: "The scenario's own" }];

on("view", () => {
  const { view, controls, opened } = state;
  if (!controls) return;
  const { kind, output } = standing();
  const kinds = KINDS.map((it) => ({
    value: it.value,
    label: lacksAxes(it) ? `${it.label} (sweep ${it.axes === 1 ? "one" : "two"})` : it.label,
    disabled: !canDraw(it),
  }));
  offer(menu("kind"), [...(opened.kind === "saved" ? ownChoice("saved") : []), ...kinds], kind);
  find("output-field").hidden = outputsFor(kind).length === 0 || controls.outputs.length < 2;
  offer(menu("output"), outputsFor(kind), output);
  find("swap").hidden = axes().length < 2 || kind === "saved";
  find("hint").hidden = axisCount() > 0 || controls.params.length === 0;
  offer(menu("engine"), ENGINES, view.engine);
  offer(menu("trials"), [...(opened.trials ? [] : ownChoice("")), ...TRIALS], view.trials);
});

for (const name of ["kind", "output", "engine", "trials"]) {
  menu(name).onchange = () => change({ [name]: menu(name).value });
}
find("draw").onclick = () => {
  change({ kind: fittingKind() });
  menu("kind").focus();
};
find("swap").onclick = () => {
  const [first, ...rest] = axes();
  change({ sweep: Object.fromEntries([...rest, first].map((name) => [name, state.view.sweep[name]])) });
};
find("more").onclick = () => {
  find("options").hidden = !find("options").hidden;
  find("more").ariaExpanded = String(!find("options").hidden);
};
