// A figure's exact value and interval, under the pointer or by the arrow keys.

import { find, make } from "./dom.js";

/** @type {WeakMap<Element, [string, string[]]>} */
const explained = new WeakMap();
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const tip = find("tip");
/** @type {Element | null} */
let lit = null;

/**
 * @param {HTMLElement} element
 * @param {string} label
 * @param {string[]} lines The figure comes first.
 */
export function explain(element, label, lines) {
  element.classList.add("explained");
  explained.set(element, [label, lines]);
  return element;
}

/** @param {Element | null} element */
export function light(element) {
  lit?.classList.remove("lit");
  const words = element && explained.get(element);
  lit = words ? element : null;
  tip.hidden = !words;
  if (!element || !words) return;
  const [label, [figure, ...more]] = words;
  element.classList.add("lit");
  tip.replaceChildren(
    make("p", {}, label),
    make("b", {}, figure),
    ...more.map((line) => make("p", {}, line)),
  );
  const box = element.getBoundingClientRect();
  const left = box.left + box.width / 2 - tip.offsetWidth / 2;
  const above = box.top - tip.offsetHeight - 8;
  tip.style.left = `${Math.max(8, Math.min(left, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${above > 8 ? above : Math.min(box.bottom + 8, innerHeight - tip.offsetHeight - 8)}px`;
}

/** @param {Element} element */
function centre(element) {
  const box = element.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
}

/**
 * The nearest figure that lies this way. Straying to the side counts for more than going on.
 * @param {Element} from
 * @param {Element[]} all
 * @param {[number, number]} way
 */
function neighbour(from, all, [right, down]) {
  const [x, y] = centre(from);
  let [best, least] = [from, Infinity];
  for (const other of all) {
    const [across, along] = centre(other);
    const ahead = (across - x) * right + (along - y) * down;
    const aside = Math.abs((across - x) * down + (along - y) * right);
    const distance = ahead + aside * (right ? 0.5 : 3);
    if (ahead > 0.5 && distance < least) [best, least] = [other, distance];
  }
  return best;
}

/**
 * Makes a chart or table one stop for the Tab key, with arrows to move between its figures.
 * @param {HTMLElement} frame
 * @param {string} name
 */
export function inspectable(frame, name) {
  const all = () => [...frame.querySelectorAll(".explained")];
  Object.assign(frame, { tabIndex: 0, role: "group", ariaLabel: `${name}. Arrow keys read its figures.` });
  frame.onpointerover = (event) => light(/** @type {Element} */ (event.target));
  frame.onpointerleave = (event) => event.pointerType !== "touch" && light(null);
  frame.onblur = () => light(null);
  frame.onfocus = () => frame.matches(":focus-visible") && light(all()[0] ?? null);
  frame.onkeydown = (event) => {
    if (event.key === "Escape") light(null);
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    const next = lit && frame.contains(lit) ? neighbour(lit, all(), ARROWS[event.key]) : all()[0];
    next?.scrollIntoView({ block: "nearest", inline: "nearest" });
    light(next ?? null);
  };
  return frame;
}

addEventListener("scroll", () => light(lit), true);
