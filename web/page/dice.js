// The control for a parameter that is dice: their number, their sides and a bonus, or any dice typed out.

import { make, numberBox, offer, showNumber } from "./dom.js";

const SIDES = [4, 6, 8, 10, 12, 20, 100];

/** @param {string} dice */
function parts(dice) {
  const [plain, count, sides, bonus] = /^(\d*)d(\d+)([+-]\d+)?$/i.exec(dice.replaceAll(" ", "")) ?? [];
  return plain ? { count: count || "1", sides, bonus: String(Number(bonus ?? 0)) } : null;
}

/** @param {{ count: string, sides: string | number, bonus: string }} dice */
const spelt = ({ count, sides, bonus }) =>
  `${count}d${sides}${Number(bonus) > 0 ? `+${Number(bonus)}` : Number(bonus) || ""}`;

/**
 * The same roll with each common die, or else just itself.
 * @param {string} dice
 */
export function ladder(dice) {
  const own = parts(dice);
  if (!own) return dice;
  const sizes = [...new Set([...SIDES.slice(0, 5), Number(own.sides)])].sort((a, b) => a - b);
  return sizes.map((sides) => spelt({ ...own, sides })).join(",");
}

/**
 * @param {string} name
 * @param {string} label
 * @param {() => string} current
 * @param {(dice: string) => void} set
 */
export function diceControl(name, label, current, set) {
  const title = "Dice or a whole number, such as 2d6, 1d8+3 or 5";
  const field = make("input", {
    id: `param-${name}`,
    className: "code",
    value: current(),
    title,
    spellcheck: false,
  });
  const count = numberBox({ id: `count-${name}`, min: "1", ariaLabel: `${label}: how many dice` });
  const sides = make("select", { id: `sides-${name}`, ariaLabel: `${label}: which die` });
  const bonus = numberBox({ id: `bonus-${name}`, ariaLabel: `${label}: bonus` });
  const steps = make("div", { className: "steps" }, count, sides, "+", bonus);
  function showParts() {
    const own = parts(current());
    steps.hidden = !own;
    if (!own) return;
    showNumber(count, own.count);
    showNumber(bonus, own.bonus);
    const all = [...new Set([Number(own.sides), ...SIDES])].sort((a, b) => a - b);
    offer(
      sides,
      all.map((size) => ({ value: String(size), label: `d${size}` })),
      own.sides,
    );
  }
  steps.oninput = () => {
    if (count.value === "" || bonus.value === "") return;
    field.value = spelt({ count: count.value, sides: sides.value, bonus: bonus.value });
    set(field.value);
  };
  field.oninput = () => {
    if (field.value.trim() !== "") set(field.value);
    showParts();
  };
  field.onblur = () => {
    field.value = current();
  };
  showParts();
  return make("div", { className: "dice" }, field, steps);
}
