// The rules and scenarios that there are: in a menu, and as links beside a rule that is being typed.

import { ask } from "./api.js";
import { find, make, refill } from "./dom.js";
import { state } from "./state.js";

export const NEW = "new";
export const picker = find("source", HTMLSelectElement);

/** @param {string} source */
export const isListed = (source) => [...picker.options].some(({ value }) => value === source);

/**
 * Whether its text is there to be typed over, with no file behind it.
 * @param {string} source
 */
export const isStarter = (source) =>
  source === NEW || state.catalog.examples.some((example) => example.source === source);

/** Fills the lists, or else gives the reasons why not. */
export async function listSources() {
  const { answer, problems } = await ask("catalog", { files: {} });
  if (!answer) return problems;
  Object.assign(state, { folder: answer.folder, catalog: answer });
  const isOwn = (/** @type {Catalog["groups"][0]} */ { items }) => items[0].source.includes(".");
  const groups = [
    ...answer.groups.filter(isOwn),
    ...answer.groups.filter((group) => !isOwn(group)),
    { name: "Examples", items: answer.examples },
  ];
  const option = (/** @type {Listed} */ { source, title }) =>
    make("option", { value: source }, title ? `${source.split("/").pop()}: ${title}` : source);
  picker.replaceChildren(
    make("option", { value: NEW }, "Your own dice"),
    ...groups.map(({ name, items }) => make("optgroup", { label: name }, ...items.map(option))),
  );
  picker.value = state.view.source;
  const link = (/** @type {Listed} */ { source, title }) =>
    make(
      "li",
      {},
      make("a", { id: `to-${source}`, href: `#${encodeURIComponent(source)}` }, title ?? source),
    );
  refill(
    find("library"),
    groups.flatMap(({ name, items }) => [make("h2", {}, name), make("ul", {}, ...items.map(link))]),
  );
}
