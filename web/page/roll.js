// One trial, told line by line.

import { answering } from "./answering.js";
import { find, make, problemNotes } from "./dom.js";

const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
let seed = newSeed();

/** @param {Answers["roll"]} roll */
function told({ lines, omitted, problems }) {
  const items = lines.map(({ depth, event, text }) => {
    const item = make("li", { className: event }, text);
    item.style.paddingLeft = `${Math.min(depth, 8)}em`;
    return item;
  });
  if (omitted > 0)
    items.push(make("li", { className: "flow" }, `… and ${omitted.toLocaleString("en")} more lines`));
  const outputs = lines
    .filter(({ event }) => event === "output")
    .map(({ text }) => text.replace(/^output /, ""));
  const story = make(
    "div",
    { id: "story" },
    make("p", { className: "result code" }, outputs.join(", ")),
    make("ol", { className: "code", tabIndex: 0, ariaLabel: "The trial" }, ...items),
  );
  return [story, ...problemNotes(problems)];
}

const { seek } = answering("roll", "roll", () => ({ seed }), told);

find("roll").onclick = () => {
  seed = newSeed();
  seek();
};
