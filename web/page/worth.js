// What one step of each parameter is worth.

import { answering } from "./answering.js";
import { asides, find, offer, problemNotes, spoken } from "./dom.js";
import { card, room } from "./figures.js";
import { on, state } from "./state.js";
import { table } from "./table.js";

const unit = find("unit", HTMLSelectElement);

const { seek } = answering(
  "worth",
  "results",
  () => ({ worth: { unit: unit.value }, room: room() }),
  async ({ figures, listing, assumed, problems }, asked) => [
    ...asides(assumed),
    ...(await Promise.all(figures.map((figure) => card(figure, asked, "worth")))),
    ...(listing ? [table(listing, listing.title, "worth-table")] : []),
    ...problemNotes(problems.filter(({ note }) => !note)),
  ],
);
unit.onchange = seek;

on("controls", () => {
  const numbers = state.controls?.params.filter(({ kind }) => kind === "number") ?? [];
  const choices = numbers.map(({ name }) => ({ value: name, label: `steps of ${spoken(name)}` }));
  const kept = choices.some(({ value }) => value === unit.value) ? unit.value : "";
  offer(unit, [{ value: "", label: "the measure alone" }, ...choices], kept);
});
