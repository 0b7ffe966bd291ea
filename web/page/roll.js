// One trial, told line by line.

import { Lane } from "./api.js";
import { find, make, problemNotes } from "./dom.js";
import { standing } from "./shown.js";
import { on, state } from "./state.js";

const lane = new Lane("roll");
const story = find("story");

/** @param {Answers["roll"]} roll */
function told({ cell, lines, omitted, problems }) {
  const items = lines.map(({ depth, event, text }) => {
    const item = make("li", { className: event }, text);
    item.style.paddingLeft = `${Math.min(depth, 8)}em`;
    return item;
  });
  if (omitted > 0)
    items.push(make("li", { className: "flow" }, `… and ${omitted.toLocaleString("en")} more lines`));
  const where = cell ? [make("p", { className: "aside" }, `Played at ${cell}`)] : [];
  const outputs = lines
    .filter(({ event }) => event === "output")
    .map(({ text }) => text.replace(/^output /, ""));
  return [
    make("p", { className: "result code" }, outputs.join(", ")),
    ...where,
    make("ol", { className: "code", tabIndex: 0, ariaLabel: "The trial" }, ...items),
    ...problemNotes(problems),
  ];
}

find("roll").onclick = async () => {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const { answer, problems } = await lane.ask({ view: { ...state.view, ...standing() }, seed });
  if (answer || problems) story.replaceChildren(...(answer ? told(answer) : problemNotes(problems ?? [])));
};

function clear() {
  lane.stop();
  story.replaceChildren();
}
for (const topic of /** @type {const} */ (["view", "edited", "changing"])) on(topic, clear);
