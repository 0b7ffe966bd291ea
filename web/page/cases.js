// The spreadsheet of cases, and which of its columns sets which parameter.

import { fromScenario, pickFile, uses } from "./adding.js";
import { find, make, offer, refill, spoken } from "./dom.js";
import { editors } from "./editors.js";
import { NO_SHEET, revise } from "./kept.js";
import { axes, on, state } from "./state.js";
import { choose } from "./tabs.js";

const DECLARE = "\n";

const [file, tab] = ["sheet-file", "sheet-tab"].map((id) => find(id, HTMLSelectElement));
const condition = find("sheet-where", HTMLInputElement);

/** @param {Partial<SheetView>} changes */
const reviseSheet = (changes) => revise({ sheet: { ...state.view.sheet, ...changes } });

/** @param {string} name As the scenario would give it. */
function useSheet(name) {
  const { sheet, kind } = state.view;
  const ranked = name && !sheet.file ? (axes().length > 0 ? "heatmap" : "bars") : kind;
  // A later copy of a spreadsheet is matched as the earlier one was.
  const stem = (/** @type {string} */ path) => path.replace(/(-\d+)?\.\w+$/, "");
  revise({ sheet: { ...(stem(name) === stem(sheet.file) ? sheet : NO_SHEET), file: name }, kind: ranked });
}

uses.sheet = (name) => {
  useSheet(fromScenario(name));
  choose("cases");
};
find("add-sheet").onclick = () => pickFile(".xlsx,.ods,.csv,.tsv");
file.onchange = () => useSheet(file.value);
tab.onchange = () => reviseSheet({ ...NO_SHEET, file: file.value, tab: tab.value });
condition.onchange = () => reviseSheet({ condition: condition.value });

/**
 * A name that a rule can have, from a column's header: `Price (gold)` gives `price_gold`.
 * @param {Column} column
 */
const nameFor = ({ plain }) =>
  plain
    .match(/[a-z]\w*/g)
    ?.join("_")
    .replace(/_+/g, "_") ?? "";

/**
 * The line that would make a parameter of this column, if the rule can be given one.
 * @param {Column} column
 */
function declaration(column) {
  const [value] = column.entries.flatMap(
    (entry) => /^([+-]?\d+$|\d*d\d+( *[+-] *\d+)?\b)/.exec(entry)?.[0] ?? [],
  );
  const { editable, controls } = state;
  const isFree = nameFor(column) && !controls?.params.some(({ name }) => name === nameFor(column));
  return value && isFree && editable && controls?.extendable
    ? `param ${nameFor(column)} = ${value.replace(/^\+/, "")}\n`
    : null;
}

/**
 * Has a column go by this name, which may be a parameter's, or else by its header.
 * @param {Column} column
 * @param {string} name
 */
function call(column, name) {
  const others = Object.entries(state.view.sheet.columns).filter(
    ([own]) => own !== column.name && own !== name,
  );
  const isRenamed = name !== "" && name !== column.plain;
  reviseSheet({ columns: Object.fromEntries(isRenamed ? [...others, [name, column.header]] : others) });
}

/** @param {Column} column */
function declare(column) {
  const at = /^(?:\n*(?:#|title\b|extends\b|param\b).*\n)*/.exec(editors.text.text)?.[0].length ?? 0;
  editors.text.edit(declaration(column) ?? "", at, at);
  call(column, nameFor(column));
}

/**
 * @param {Column} column
 * @param {number} place
 * @param {Column[]} all
 */
function row(column, place, all) {
  const { header, entries, name, plain } = column;
  const params = state.controls?.params.map(({ name }) => name) ?? [];
  const sets = name !== null && params.includes(name) ? name : "";
  const menu = make("select", { id: `column-${place}`, ariaLabel: `${header} sets` });
  const choices = [
    // A column that is headed by a parameter's name sets it, until another is chosen to.
    { value: "", label: "sets nothing", disabled: sets === plain },
    ...params.map((value) => ({ value, label: `sets ${spoken(value)}` })),
    ...(declaration(column) ? [{ value: DECLARE, label: "sets a new parameter" }] : []),
  ];
  offer(menu, choices, sets);
  menu.onchange = () => (menu.value === DECLARE ? declare(column) : call(column, menu.value));
  const naming = make("input", { id: `naming-${place}`, type: "checkbox", checked: column.names_cases });
  naming.ariaLabel = `${header} names a case`;
  naming.onchange = () => {
    const ticked = all.filter((_, at) => find(`naming-${at}`, HTMLInputElement).checked);
    reviseSheet({ names: ticked.map(({ header }) => header) });
  };
  const called = make("input", {
    id: `called-${place}`,
    className: "code",
    value: name && /^[a-z_]\w*$/i.test(name) ? name : "",
    placeholder: "a name",
    ariaLabel: `${header}: in a measure, it is called`,
    spellcheck: false,
  });
  called.onchange = () => call(column, called.value.trim());
  const isSpare = !sets && !column.names_cases && entries.length > 0;
  return make(
    "div",
    { className: sets ? "column matched" : "column" },
    make("p", {}, make("b", {}, header), " ", make("span", { className: "aside" }, entries.join(", "))),
    menu,
    make("label", {}, naming, "names a case"),
    isSpare && make("label", { className: "called aside" }, "In a measure, it is called", called),
  );
}

on("controls", () => {
  const { view, controls, catalog, opened } = state;
  const { tabs = [], tab: read = null, columns = [] } = controls?.sheet ?? {};
  const none =
    controls?.cases && !view.sheet.file && !opened.sheet.file ? "The scenario's own cases" : "None";
  const sheets = catalog.sheets.map((name) => ({ value: fromScenario(name), label: name }));
  offer(file, [{ value: "", label: none }, ...sheets], view.sheet.file);
  offer(
    tab,
    tabs.map((value) => ({ value, label: value })),
    read ?? view.sheet.tab,
  );
  find("sheet").hidden = !view.sheet.file;
  find("sheet-tab-field").hidden = tabs.length < 2;
  if (document.activeElement !== condition) condition.value = view.sheet.condition;
  const needsParams = columns.length > 0 && controls?.params.length === 0;
  const advice = "A column sets a parameter, and this rule has none yet. Give it a line such as ";
  refill(find("columns"), [
    ...(needsParams
      ? [make("p", { className: "aside" }, advice, make("code", {}, "param damage = 1d8"), ".")]
      : []),
    ...columns.map(row),
  ]);
});
