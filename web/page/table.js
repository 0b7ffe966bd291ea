// A listing as a table.

import { make, withCode } from "./dom.js";
import { explain, inspectable } from "./inspect.js";

/**
 * @param {Listing} listing
 * @param {string} caption
 * @param {string} id
 */
export function table(listing, caption, id) {
  const { header, labels, figures, over, details } = listing;
  const className = (/** @type {number} */ column) => (figures[column] ? "figure" : "");
  const cell = (/** @type {string[]} */ row, /** @type {number} */ place, /** @type {number} */ column) => {
    if (column < labels) return make("th", { scope: "row" }, row[column]);
    const entry = make("td", { className: className(column) }, row[column]);
    const detail = details?.[place][column - labels] ?? [];
    const where = [`${header[0]} ${row[0]}`, over && `${over} ${header[column]}`].filter(Boolean).join(", ");
    return detail.length > 0 ? explain(entry, where, detail) : entry;
  };
  const spanning = make(
    "th",
    { colSpan: header.length - labels, scope: "colgroup", className: "over" },
    over,
  );
  const head = make(
    "thead",
    {},
    over !== null && make("tr", {}, make("td", { colSpan: labels }), spanning),
    make(
      "tr",
      {},
      ...header.map((text, column) => make("th", { scope: "col", className: className(column) }, text)),
    ),
  );
  const rows = listing.rows.map((row, place) =>
    make(
      "tr",
      { className: listing.flagged.includes(place) ? "flagged" : "" },
      ...row.map((_, column) => cell(row, place, column)),
    ),
  );
  const whole = make(
    "table",
    {},
    caption !== "" && make("caption", {}, ...withCode(caption)),
    head,
    make("tbody", {}, ...rows),
  );
  const frame = make(
    "div",
    { id, className: "scroll", tabIndex: 0, role: "group", ariaLabel: caption || "Table" },
    whole,
  );
  return make(
    "div",
    { className: "listing" },
    details ? inspectable(frame, caption) : frame,
    listing.note !== "" && make("p", { className: "aside" }, listing.note),
  );
}
