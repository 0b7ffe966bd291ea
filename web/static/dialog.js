// The static page's own dialogs, each with its button in the header.

import { find, make, problemNotes } from "./dom.js";

/**
 * @param {string} id
 * @param {string} heading
 * @param {Node[]} body
 * @param {Node[]} [buttons]
 */
export function dialog(id, heading, body, buttons = []) {
  const close = button("Close", () => whole.close());
  const title = make("h2", { id: `${id}-heading` }, heading);
  const whole = make(
    "dialog",
    { id },
    title,
    ...body,
    make("div", { className: "buttons" }, close, ...buttons),
  );
  whole.setAttribute("aria-labelledby", title.id);
  document.body.append(whole);
  return whole;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Partial<HTMLButtonElement>} [more]
 * @returns {HTMLButtonElement}
 */
export const button = (label, onclick, more = {}) =>
  make("button", { type: "button", onclick, ...more }, label);

/** @type {typeof button} */
export function headerButton(label, onclick) {
  const made = button(label, onclick);
  find("report").before(made);
  return made;
}

/**
 * @param {string} lead
 * @param {unknown} error
 */
export function refusal(lead, error) {
  const { message, hint } = /** @type {{ message: string, hint?: string }} */ (error);
  return problemNotes([{ warning: false, message: `${lead}: ${message}`, hints: hint ? [hint] : [] }]);
}
