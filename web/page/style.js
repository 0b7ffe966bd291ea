// The house style: a control for each key of a scenario's `[style]`.

import { fromScenario, pickFile, uses } from "./adding.js";
import { find, make, offer } from "./dom.js";
import { revise } from "./kept.js";
import { entry, on, state, without } from "./state.js";
import { choose } from "./tabs.js";

/** @param {string[]} names */
const files = (names) => Object.fromEntries(names.map((name) => [fromScenario(name), name]));
const fonts = () => files(state.catalog.fonts);
const inOrOut = () => ({ true: "Put in", false: "Left out" });

/**
 * A field is a menu if it has `choices`, and otherwise a box. `unset` is what holds while it is empty.
 * @typedef {{ key: string, label: string, unset: string, choices?: () => Record<string, string>, colours?: "one" | "several" }} Field
 * @type {Field[]}
 */
const FIELDS = [
  { key: "from", label: "Style file", unset: "None", choices: () => files(state.catalog.styles) },
  {
    key: "theme",
    label: "Theme",
    unset: "As usual",
    choices: () => ({ print: "Print", grayscale: "Grayscale", parchment: "Parchment" }),
  },
  { key: "width", label: "Width", unset: "170mm" },
  { key: "height", label: "Height", unset: "to suit" },
  { key: "font", label: "Font", unset: "The theme's", choices: fonts },
  { key: "heading_font", label: "Font of headings", unset: "The same", choices: fonts },
  { key: "font_size", label: "Size of type", unset: "9pt" },
  { key: "min_line", label: "Thinnest line", unset: "0.25pt" },
  { key: "colors", label: "Colours of series", unset: "the theme's", colours: "several" },
  { key: "scale", label: "Heatmap, least to most", unset: "the theme's", colours: "several" },
  { key: "ink", label: "Ink", unset: "the theme's", colours: "one" },
  { key: "background", label: "Background, or none", unset: "the theme's", colours: "one" },
  {
    key: "color_space",
    label: "Inks of a PDF",
    unset: "As usual",
    choices: () => ({ rgb: "RGB", gray: "Gray", cmyk: "CMYK" }),
  },
  { key: "paper", label: "Report's paper", unset: "a4" },
  { key: "small_print", label: "Small print", unset: "As usual", choices: inOrOut },
  { key: "appendix", label: "Report's appendix", unset: "As usual", choices: inOrOut },
];

/** @param {string} key */
const valuesOf = (key) =>
  key === "theme" || key === "width"
    ? [state.view[key]].filter(Boolean)
    : (entry(state.view.style, key) ?? []);

/**
 * @param {string} key
 * @param {string[]} typed
 */
function set(key, typed) {
  const values = typed.map((value) => value.trim()).filter(Boolean);
  const { style } = state.view;
  if (key === "theme" || key === "width") revise({ [key]: values.join() });
  else revise({ style: values.length > 0 ? { ...style, [key]: values } : without(style, key) });
}

/** @param {Field} field */
function control({ key, label, unset, choices, colours }) {
  const id = `style-${key}`;
  const input = choices
    ? make("select", { id })
    : make("input", { id, placeholder: unset, spellcheck: false });
  // The commas inside `cmyk(…)` part no colours.
  input.onchange = () => set(key, colours === "several" ? input.value.split(/,(?![^(]*\))/) : [input.value]);
  const labelled = make("label", { className: "wide" }, label, input);
  if (!colours) return labelled;
  const well = make("input", { id: `pick-${key}`, type: "color", ariaLabel: `${label}: pick a colour` });
  well.onchange = () => {
    // A ramp needs two ends.
    const before = valuesOf(key).length === 0 && key === "scale" ? ["#ffffff"] : valuesOf(key);
    set(key, [...(colours === "several" ? before : []), well.value]);
    show();
  };
  return make("div", { className: "colour" }, labelled, well);
}

function show() {
  for (const { key, unset, choices, colours } of FIELDS) {
    const [input, values] = [find(`style-${key}`), valuesOf(key)];
    if (input instanceof HTMLSelectElement) {
      const all = Object.entries({ "": unset, ...choices?.() }).map(([value, label]) => ({ value, label }));
      offer(input, all, values.join());
    } else if (input instanceof HTMLInputElement && document.activeElement !== input) {
      input.value = values.join(", ");
    }
    const last = values.findLast((value) => /^#[\da-f]{6}$/i.test(value));
    if (colours) find(`pick-${key}`, HTMLInputElement).value = last ?? "#dcdad3";
  }
}

find("style").append(...FIELDS.map(control));
find("add-font").onclick = () => pickFile(".ttf,.otf");
uses.font = (name) => {
  set("font", [fromScenario(name)]);
  choose("style");
};
on("read", show);
on("controls", show);
