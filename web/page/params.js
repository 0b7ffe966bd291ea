// A control for each parameter: a slider, a switch, a choice or dice, or the values that it is swept over.

import { diceControl, ladder } from "./dice.js";
import { find, make, numberBox, offer, refill, showNumber, spoken } from "./dom.js";
import { change, keep } from "./kept.js";
import { fittingKind } from "./shown.js";
import { axes, entry, on, state, without } from "./state.js";

const current = (/** @type {Param} */ param) => entry(state.view.set, param.name) ?? param.default;
const choicesOf = (/** @type {Param} */ param) =>
  param.kind === "truth" ? ["false", "true"] : param.choices;

/**
 * The usual values, and the one that is set if the rule allows it.
 * @param {Param} param
 */
function sliderEnds(param) {
  const [least, most] = param.limits ?? [-Infinity, Infinity];
  const ends = [...(param.slider ?? []), Math.max(least, Math.min(most, Number(current(param)) || 0))];
  return [Math.min(...ends), Math.max(...ends)].map(String);
}

/**
 * Every choice, each size of die, or this many numbers around the one that is.
 * @param {Param} param
 * @param {number} count
 */
export function valuesAround(param, count) {
  if (param.kind === "dice") return [ladder(current(param))];
  const [least, most] = param.limits ?? [-Infinity, Infinity];
  const middle = Number(current(param)) || 0;
  const [low, high] = param.slider ?? [0, 0];
  // Ten neighbours would cover too little of a wide range to show anything.
  if (count <= 10 && high - low >= 100 && !param.choices)
    return [`${low}..${high}:${Math.round((high - low) / 100) * 10}`];
  const first = Math.max(least, Math.min(middle - Math.floor((count - 1) / 2), most - count + 1));
  return choicesOf(param) ?? [`${first}..${Math.min(most, first + count - 1)}`];
}

/**
 * @param {Param} param
 * @param {string} value
 */
function set(param, value) {
  change({ set: { ...state.view.set, [param.name]: value } });
  markChanged(param.name);
}

/**
 * @param {string} name
 * @param {string[]} values
 */
function sweep(name, values) {
  change({ sweep: { ...state.view.sweep, [name]: values } });
  markChanged(name);
}

/**
 * Whether it has another value than it was opened with or, as an axis of the scenario's, other values.
 * @param {string} name
 */
function isChanged(name) {
  const [now, before] = [state.view, state.opened].map(({ set, sweep }) =>
    String(entry(sweep, name) ?? entry(set, name)),
  );
  return now !== before && (!entry(state.view.sweep, name) || Boolean(entry(state.opened.sweep, name)));
}

const markChanged = (/** @type {string} */ name) =>
  find(`row-${name}`).classList.toggle("changed", isChanged(name));

/**
 * Puts a parameter back as the scenario has it or, with `toDefault`, as each rule does.
 * @param {string} name
 */
function reset(name, toDefault = false) {
  const [value, values] = toDefault ? [] : [entry(state.opened.set, name), entry(state.opened.sweep, name)];
  const { set, sweep } = state.view;
  change({
    set: value === undefined ? without(set, name) : { ...set, [name]: value },
    sweep: values === undefined ? without(sweep, name) : { ...sweep, [name]: values },
  });
  show();
  find(`row-${name}`).querySelector("input")?.focus();
}

/**
 * What stands beside the name, and what stands under it.
 * @param {Param} param
 * @returns {[HTMLElement | null, HTMLElement | null]}
 */
function fixedControl(param) {
  const [id, value] = [`param-${param.name}`, current(param)];
  if (param.kind === "truth") {
    const toggle = make("input", {
      id,
      type: "checkbox",
      role: "switch",
      checked: value.toLowerCase() === "true",
    });
    toggle.onchange = () => set(param, String(toggle.checked));
    return [toggle, null];
  }
  if (param.kind === "dice")
    return [
      null,
      diceControl(
        param.name,
        spoken(param.name),
        () => current(param),
        (dice) => set(param, dice),
      ),
    ];
  if (param.choices) {
    const menu = make("select", { id, onchange: () => set(param, menu.value) });
    offer(
      menu,
      param.choices.map((choice) => ({ value: choice, label: choice })),
      value,
    );
    return [null, menu];
  }
  const [min, max] = sliderEnds(param);
  const slider = make("input", { id, type: "range", min, max, value });
  const box = numberBox({ id: `number-${param.name}`, value, ariaLabel: `${spoken(param.name)}, typed` });
  if (param.limits) [box.min, box.max] = param.limits.map(String);
  slider.oninput = () => {
    showNumber(box, slider.value);
    set(param, slider.value);
  };
  box.oninput = () => {
    if (box.value === "") return;
    set(param, box.value);
    [slider.min, slider.max] = sliderEnds(param);
    slider.value = box.value;
  };
  box.onblur = () => showNumber(box, current(param));
  return [box, slider];
}

/**
 * @param {string} name
 * @param {string[] | null} choices
 */
function sweptControl(name, choices) {
  const values = state.view.sweep[name];
  if (choices && values.every((value) => choices.includes(value))) {
    const boxes = choices.map((value) =>
      make("input", { type: "checkbox", value, checked: values.includes(value) }),
    );
    const group = make(
      "fieldset",
      { ariaLabel: spoken(name) },
      ...boxes.map((box) => make("label", {}, box, box.value)),
    );
    group.onchange = () =>
      sweep(
        name,
        boxes.filter((box) => box.checked).map((box) => box.value),
      );
    return group;
  }
  const title = "4..8 is a range, 5..40:5 has a step, and 1,3,5 or 1d6,1d8 is a list";
  const box = make("input", {
    id: `param-${name}`,
    className: "code",
    value: values.join(","),
    title,
    spellcheck: false,
  });
  box.oninput = () => sweep(name, [box.value]);
  return box;
}

/** @param {string} name */
function endSweep(name) {
  const { sweep, ranges } = state.view;
  keep({ sweep: without(sweep, name), ranges: { ...ranges, [name]: sweep[name] } });
}

/** @param {Param} param */
function toggleSweep(param) {
  const { name } = param;
  const { sweep, kind, ranges = {} } = state.view;
  const wanted = entry(ranges, name) ?? entry(state.opened.sweep, name) ?? valuesAround(param, 10);
  if (entry(sweep, name)) endSweep(name);
  else keep({ sweep: { ...sweep, [name]: wanted } });
  change(["at-least", "at-most", "stacked"].includes(kind) ? {} : { kind: fittingKind() });
  show();
}

/**
 * @param {string} name
 * @param {string} back What it goes back to.
 */
function resetButton(name, back) {
  const properties = {
    className: "reset quiet",
    title: `Back to ${back}`,
    ariaLabel: `Reset ${spoken(name)}`,
  };
  return make("button", { type: "button", ...properties, onclick: () => reset(name) }, "Reset");
}

/** @param {Param} param */
function row(param) {
  const { name } = param;
  const { view, opened } = state;
  const swept = Object.hasOwn(view.sweep, name);
  const ruled = !swept && param.ruled;
  const [beside, under] = ruled
    ? []
    : swept
      ? [null, sweptControl(name, choicesOf(param))]
      : fixedControl(param);
  const back = String(entry(opened.sweep, name) ?? entry(opened.set, name) ?? param.default);
  const overruled =
    param.house_default !== null && !swept && entry(opened.set, name) && entry(view.set, name);
  const useDefault = make(
    "button",
    { type: "button", className: "quiet", onclick: () => reset(name, true) },
    "Use default",
  );
  const toggle = make("button", { type: "button", id: `sweep-${name}`, className: "sweep" }, "Sweep");
  Object.assign(toggle, {
    ariaLabel: `Sweep ${spoken(name)}`,
    ariaPressed: String(swept),
    onclick: () => toggleSweep(param),
  });
  const otherwise =
    param.house_default === null ? null : `Left alone, it is ${param.house_default} in the house rule.`;
  const words = [param.description, param.ruled, otherwise].flatMap((text) =>
    text ? [make("span", {}, text)] : [],
  );
  const label = make("label", { htmlFor: `param-${name}`, title: name }, spoken(name));
  const control = under?.querySelector(".dice > input") ?? under ?? beside;
  control?.setAttribute("aria-describedby", `about-${name}`);
  return make(
    "div",
    { id: `row-${name}`, className: `param ${swept ? "swept" : ""} ${isChanged(name) ? "changed" : ""}` },
    make("div", { className: "head" }, label, beside ?? null, !ruled && toggle),
    under ?? null,
    make(
      "div",
      { className: "foot" },
      make("p", { id: `about-${name}` }, ...words),
      !ruled && Boolean(overruled) && useDefault,
      !ruled && resetButton(name, back),
    ),
  );
}

/**
 * An axis of a scenario that only its formulas read.
 * @param {string} name
 */
function freeAxis(name) {
  const label = make("label", { htmlFor: `param-${name}` }, spoken(name));
  return make(
    "div",
    { id: `row-${name}`, className: `param swept ${isChanged(name) ? "changed" : ""}` },
    make("div", { className: "head" }, label, resetButton(name, String(state.opened.sweep[name]))),
    sweptControl(name, null),
  );
}

function show() {
  const params = state.controls?.params ?? [];
  const free = axes().filter((name) => !params.some((param) => param.name === name));
  const rows = [...free.map(freeAxis), ...params.map(row)];
  const none = make(
    "p",
    { className: "aside" },
    "This rule has none. Add one with a line such as ",
    make("code", {}, "param skill = 3"),
    ".",
  );
  find("parameters").classList.toggle("empty", rows.length === 0);
  refill(find("params"), rows.length > 0 || !state.controls ? rows : [none]);
}

let shown = "";
on("opened", () => {
  shown = "";
  show();
});
on("read", () => {
  shown = "";
});
/** A column that has been matched to a parameter ends its sweep, which Sweep brings back once it is free. */
function yieldToCases() {
  const { view, opened, controls } = state;
  if (JSON.stringify(view.sheet) === JSON.stringify(opened.sheet)) return;
  for (const { name, entries } of controls?.sheet?.columns ?? []) {
    if (name && entries.length > 0 && entry(state.view.sweep, name)) endSweep(name);
  }
}

on("controls", () => {
  yieldToCases();
  const params = JSON.stringify(state.controls?.params);
  if (params !== shown) show();
  shown = params;
});
