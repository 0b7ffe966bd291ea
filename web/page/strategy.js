// The best play of a rule with choices.

import { answering } from "./answering.js";
import { find, make, problemNotes } from "./dom.js";
import { downloads } from "./download.js";
import { table } from "./table.js";
import { choose } from "./tabs.js";

/** @param {Question} asked */
const buttons = (asked) => downloads("strategy", ["csv"], () => "strategy", asked, "strategy");

answering(
  "strategy",
  "strategy",
  () => ({}),
  ({ lead, listings, problems }, asked) => {
    find("choiceless").hidden = Boolean(lead);
    if (!lead) return [];
    return [
      ...problemNotes(problems),
      make("p", {}, lead),
      make("div", { className: "under" }, buttons(asked)),
      ...listings.map((listing, place) => table(listing, listing.title, `strategy-${place}`)),
    ];
  },
);

find("to-strategy").onclick = () => {
  choose("strategy");
  find("strategy-tab").focus();
};
