// Makes and finds elements. Text only ever goes in as text nodes, so nobody's words become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string | null | false)} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== null && child !== false));
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {Kind} */ (element);
}

/**
 * Replaces what an element holds, and gives the focus back to whatever has the same id.
 * @param {HTMLElement} parent
 * @param {Node[]} children
 */
export function refill(parent, children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement?.id : "";
  parent.replaceChildren(...children);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * Fills a menu and picks a value, which is added if it is not among the choices.
 * @param {HTMLSelectElement} select
 * @param {{ value: string, label: string, disabled?: boolean }[]} choices
 * @param {string} value
 */
export function offer(select, choices, value) {
  const all = choices.some((choice) => choice.value === value)
    ? choices
    : [{ value, label: value }, ...choices];
  const wanted = JSON.stringify(all);
  // Refilling a menu would close it.
  if (select.dataset.choices !== wanted) {
    select.dataset.choices = wanted;
    select.replaceChildren(
      ...all.map(({ value, label, disabled }) => make("option", { value, disabled }, label)),
    );
  }
  select.value = value;
}

/**
 * A box for a number, which grows to show all its digits.
 * @param {Partial<HTMLInputElement>} properties
 */
export function numberBox(properties) {
  const box = make("input", { type: "number", ...properties });
  box.addEventListener("input", () => showNumber(box, box.value));
  showNumber(box, box.value);
  return box;
}

/**
 * @param {HTMLInputElement} box
 * @param {string} value
 */
export function showNumber(box, value) {
  // Setting it again would wipe a number that is half typed.
  if (box.value !== value) box.value = value;
  box.style.setProperty("--digits", String(value.length));
}

/**
 * A message's `quoted` parts as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((part, place) => (place % 2 ? make("code", {}, part) : part));
}

/**
 * @param {Problem} problem
 * @param {Node | null} [lead] What stands first, in place of the problem's own place.
 */
export function problemNote(problem, lead = null) {
  const place = problem.mark
    ? `${problem.editor === "text" ? "Rule" : "House rule"}, line ${problem.mark.line}`
    : problem.place;
  return make(
    "div",
    { className: problem.note ? "problem note" : problem.warning ? "problem warning" : "problem" },
    make("p", {}, lead ?? (place ? make("b", {}, `${place}: `) : null), ...withCode(problem.message)),
    ...problem.hints.map((hint) => make("p", { className: "hint" }, ...withCode(hint))),
  );
}

/** @param {Problem[]} problems */
export const problemNotes = (problems) => problems.map((problem) => problemNote(problem));

/** @param {string | null | undefined} text Small print, if there is any. */
export const asides = (text) => (text ? [make("p", { className: "aside" }, text)] : []);

/**
 * A name from a rule, as a label: `target_number` reads "Target number".
 * @param {string} name
 */
export function spoken(name) {
  return name.length === 2
    ? name.toUpperCase()
    : name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
