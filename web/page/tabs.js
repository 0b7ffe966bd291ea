// The two rows of tabs.

import { find } from "./dom.js";
import { announce } from "./state.js";

const nameOf = (/** @type {Element} */ tab) => tab.id.replace(/-tab$/, "");
const row = (/** @type {Element} */ tab) =>
  /** @type {HTMLElement[]} */ ([...(tab.parentElement?.children ?? [])]);

/** @param {string} name */
export const isChosen = (name) => !find(`${name}-panel`).hidden;

/** @param {string} name */
export function choose(name) {
  const chosen = find(`${name}-tab`);
  for (const tab of row(chosen)) {
    Object.assign(tab, { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
    find(`${nameOf(tab)}-panel`).hidden = tab !== chosen;
  }
  chosen.parentElement?.setAttribute("data-chosen", name);
  announce("tab");
}

for (const { id } of document.querySelectorAll("[role=tab]")) {
  const tab = find(id);
  tab.onclick = () => choose(nameOf(tab));
  tab.onkeydown = ({ key }) => {
    const tabs = row(tab).filter(({ hidden }) => !hidden);
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
    if (!step) return;
    const next = tabs[(tabs.indexOf(tab) + step) % tabs.length];
    choose(nameOf(next));
    next.focus();
  };
}

find("widen").onclick = () => {
  find("widen").ariaPressed = String(document.body.classList.toggle("widened"));
  // Charts are drawn again to fit what is left.
  dispatchEvent(new Event("resize"));
};

find("skip").onclick = () =>
  row(find("odds-tab"))
    .find(({ tabIndex }) => tabIndex === 0)
    ?.focus();
