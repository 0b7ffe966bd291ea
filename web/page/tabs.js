// The tabs over the tools.

import { find } from "./dom.js";

const tabs = ["house", "goal", "original"].map((name) => ({
  tab: find(`${name}-tab`),
  panel: find(`${name}-panel`),
}));

/** @param {number} chosen */
function choose(chosen) {
  for (const [place, { tab, panel }] of tabs.entries()) {
    Object.assign(tab, { ariaSelected: String(place === chosen), tabIndex: place === chosen ? 0 : -1 });
    panel.hidden = place !== chosen;
  }
  tabs[chosen].tab.focus();
}

for (const [place, { tab }] of tabs.entries()) {
  tab.onclick = () => choose(place);
  tab.onkeydown = ({ key }) => {
    if (key === "ArrowRight") choose((place + 1) % tabs.length);
    if (key === "ArrowLeft") choose((place + tabs.length - 1) % tabs.length);
  };
}
