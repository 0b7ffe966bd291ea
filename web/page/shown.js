// The view that is asked about: the user's choices, with a stand-in for each that is open or cannot hold.
//
// A stand-in is never written into the view, so a choice comes back as soon as it can.

import { axes, entry, state } from "./state.js";

/** Each kind of chart, with the axes that it needs and the outputs that it can show. */
export const KINDS = [
  { value: "heatmap", label: "Heatmap", axes: 2, shows: [] },
  { value: "line", label: "Lines", axes: 1, shows: [] },
  { value: "bars", label: "Sorted bars", axes: 1, shows: [] },
  { value: "distribution", label: "Distribution", axes: 0, shows: ["number", "label", "truth"] },
  { value: "at-least", label: "At least", axes: 0, shows: ["number"] },
  { value: "at-most", label: "At most", axes: 0, shows: ["number"] },
  { value: "stacked", label: "Stacked bars", axes: 0, shows: ["label", "truth"] },
];

export const axisCount = () => axes().length + Number(state.controls?.cases ?? false);

/** @param {string} kind */
export function outputsFor(kind) {
  /** @type {string[]} */
  const shows = KINDS.find(({ value }) => value === kind)?.shows ?? [];
  return shows.flatMap((wanted) => state.controls?.outputs.filter((output) => output.kind === wanted) ?? []);
}

/** @param {(typeof KINDS)[0]} kind */
export function lacksAxes({ value, axes }) {
  const ranksVariants = value === "bars" && (state.controls?.variants || state.controls?.house);
  return !ranksVariants && axes > axisCount();
}

/** @param {(typeof KINDS)[0]} kind */
export const canDraw = (kind) =>
  !lacksAxes(kind) && (kind.shows.length === 0 || outputsFor(kind.value).length > 0);

/** The kind of chart that suits the axes. */
export const fittingKind = () =>
  ["distribution", state.controls?.cases ? "bars" : "line"][axisCount()] ?? "heatmap";

/** The measure, kind of chart and output on show. */
export function standing() {
  const { view, controls, suggested } = state;
  const sound = controls?.measures.filter(({ value }) => !entry(controls.faulty, value)) ?? [];
  const [chosen, usual] = [view.measure, suggested?.measure].map((wanted) =>
    sound.find(({ value }) => value === wanted),
  );
  const own = sound.find(({ value }) => view.measures.includes(value));
  const measure = chosen ?? own ?? usual ?? sound.find(({ kind }) => kind === "truth") ?? sound[0];
  const kind = KINDS.some((kind) => kind.value === view.kind && !canDraw(kind)) ? fittingKind() : view.kind;
  const outputs = outputsFor(kind).map(({ value }) => value);
  const output = [view.output, chosen?.output, suggested?.output].find((it) => it && outputs.includes(it));
  return { measure: measure?.value ?? "", kind, output: output ?? outputs[0] ?? "" };
}

/** @returns {View} The view that the figures on show are of. */
export function shownView() {
  const { text, house } = state.texts;
  return { ...state.view, ...standing(), text: text.sound, house: house.sound };
}

/**
 * A view as a scenario would have it. The page needs a measure to show, but one that nobody chose is no change.
 * @param {View} view
 */
export function asScenario(view) {
  const whole = { ...view, ...standing() };
  return whole.kind === "saved" && whole.measure !== state.view.measure ? { ...whole, measure: "" } : whole;
}
