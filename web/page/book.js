// Tables for the book: the scenario's `[[tables]]`, and one more that follows the odds on show.

import { answering } from "./answering.js";
import { find, make, offer, problemNotes, refill, spoken } from "./dom.js";
import { downloads } from "./download.js";
import { change } from "./kept.js";
import { shownView, standing } from "./shown.js";
import { axes, on, state } from "./state.js";
import { table } from "./table.js";

/** How a table calls each kind of chart that shows a whole output. */
const VIEWS = { distribution: "exactly", stacked: "exactly", "at-least": "at-least", "at-most": "at-most" };
const SUBJECT = ["measure", "measures", "output", "view"];
const TYPED = ["title", "caption", "where"];

const [which, shows, across, order, decimals] = ["which", "shows", "columns", "sort", "decimals"].map(
  (name) => find(`table-${name}`, HTMLSelectElement),
);
/** Which of the view's tables is on show, and which of its files. Past the last is the one that follows the odds. */
let [index, page] = [0, 0];

function allAxes() {
  const { cases, compared } = state.controls ?? {};
  return [...(cases ? ["case"] : []), ...axes(), ...(compared ? ["variant"] : [])];
}

/** @param {string} measure */
const called = (measure) => state.controls?.measures.find(({ value }) => value === measure)?.name ?? measure;

/** @returns {TableView} */
function following() {
  const { measure, kind, output } = standing();
  const view = Reflect.get(VIEWS, kind);
  /** @type {Keys} */
  const keys = view ? { output: [output], view: [view] } : { measure: [called(measure)] };
  if (allAxes().length > (view ? 0 : 1)) keys.columns = allAxes().slice(-1);
  return { keys, labels: {} };
}

const current = () => state.view.tables[index] ?? following();
const withTable = (/** @type {TableView} */ own) => state.view.tables.toSpliced(index, 1, own);

/**
 * Changing the table that follows the odds makes it one of the scenario's.
 * @param {keyof TableView} part
 * @param {Keys} changes A key with no value is taken out.
 */
function set(part, changes) {
  const entries = Object.entries({ ...current()[part], ...changes });
  const kept = entries.filter(([key, values]) => !(key in changes) || values.join() !== "");
  change({ tables: withTable({ ...current(), [part]: Object.fromEntries(kept) }) });
}

const { seek } = answering(
  "table",
  "table",
  () => ({ view: { ...shownView(), tables: withTable(current()) }, index, page }),
  ({ listing, headings, page: shown, problems }, asked) => {
    const menu = make("select", { id: "table-page", ariaLabel: `Which of ${headings.length} tables` });
    offer(
      menu,
      headings.map((label, at) => ({ value: String(at), label })),
      String(shown),
    );
    menu.onchange = () => {
      page = menu.selectedIndex;
      seek();
    };
    const buttons = downloads(
      "book",
      ["pdf", "md", "csv", "html", "tex"],
      () => "book's table",
      asked,
      "table",
    );
    return [
      ...problemNotes(problems),
      make("div", { className: "under" }, headings.length > 1 && menu, buttons),
      table(listing, listing.title, "book-table"),
    ];
  },
);

/** The keys that say what a table shows, as one value for a menu. */
const subject = (/** @type {Keys} */ keys) =>
  JSON.stringify(Object.fromEntries(SUBJECT.flatMap((key) => (keys[key] ? [[key, keys[key]]] : []))));

/** @param {Keys} keys */
function subjects(keys) {
  const { measures = [], outputs = [] } = state.controls ?? {};
  const each = [
    ...measures.map(({ value, label }) => ({ value: subject({ measure: [called(value)] }), label })),
    ...outputs.flatMap(({ value, label, kind }) =>
      (kind === "number" ? ["exactly", "at-least", "at-most"] : ["exactly"]).map((view) => ({
        value: subject({ output: [value], view: [view] }),
        label: `${label}: ${view.replace("-", " ")} each value`,
      })),
    ),
  ];
  const own = SUBJECT.flatMap((key) => keys[key] ?? []).join(", ") || "The scenario's first measure";
  return each.some(({ value }) => value === subject(keys))
    ? each
    : [{ value: subject(keys), label: own }, ...each];
}

/** @param {string} axis */
function heading(axis) {
  const value = current().labels[axis]?.join() ?? "";
  const box = make("input", { id: `table-label-${axis}`, value, placeholder: spoken(axis) });
  box.onchange = () => set("labels", { [axis]: [box.value.trim()] });
  return make("label", { className: "wide" }, `Heading for ${axis}`, box);
}

/** The table and the axes that the boxes for headings are of. */
let headed = "";

function show() {
  const { tables } = state.view;
  index = Math.min(index, tables.length);
  const { keys } = current();
  const said = (/** @type {string} */ key) => keys[key]?.join(", ") ?? "";
  const names = tables.map(({ keys }, at) => (keys.title ?? keys.name)?.join() || `Table ${at + 1}`);
  offer(
    which,
    [...names, "A new one, of the odds on show"].map((label, at) => ({ value: String(at), label })),
    String(index),
  );
  find("table-keep").textContent = index < tables.length ? "Remove" : "Add to the scenario";
  offer(shows, subjects(keys), subject(keys));
  const columns = allAxes().map((value) => ({ value, label: spoken(value) }));
  offer(across, [{ value: "", label: "No axis" }, ...columns], said("columns"));
  const by = keys.measure?.[0] ?? keys.measures?.[0];
  const ranked = by
    ? [
        { value: `-${by}`, label: "Highest first" },
        { value: by, label: "Lowest first" },
      ]
    : [];
  offer(order, [{ value: "", label: "As they come" }, ...ranked], said("sort"));
  const counts = ["0", "1", "2", "3", "4"].map((value) => ({ value, label: value }));
  offer(decimals, [{ value: "", label: "To suit" }, ...counts], said("decimals"));
  for (const key of TYPED) {
    const box = find(`table-${key}`, HTMLInputElement);
    if (document.activeElement !== box) box.value = said(key);
  }
  const wanted = JSON.stringify([index, allAxes(), current().labels]);
  if (wanted !== headed && !find("table-labels").contains(document.activeElement)) {
    refill(find("table-labels"), allAxes().map(heading));
    headed = wanted;
  }
}

which.onchange = () => {
  [index, page] = [which.selectedIndex, 0];
  show();
  seek();
};
find("table-keep").onclick = () => {
  const { tables } = state.view;
  change({ tables: index < tables.length ? tables.toSpliced(index, 1) : withTable(current()) });
};
shows.onchange = () => {
  const stale = Object.fromEntries([...SUBJECT, "sort", "decimals"].map((key) => [key, []]));
  set("keys", { ...stale, ...JSON.parse(shows.value) });
};
// Left out, the rows are all the other axes.
across.onchange = () => set("keys", { columns: [across.value], rows: [] });
order.onchange = () => set("keys", { sort: [order.value] });
decimals.onchange = () => set("keys", { decimals: [decimals.value] });
for (const key of TYPED) {
  const box = find(`table-${key}`, HTMLInputElement);
  box.onchange = () => set("keys", { [key]: [box.value.trim()] });
}

on("view", show);
on("opened", () => {
  [index, page] = [0, 0];
});
