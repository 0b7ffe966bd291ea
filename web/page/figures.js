// A chart, with its details and downloads.

import { find, make } from "./dom.js";
import { downloads } from "./download.js";
import { explain, inspectable } from "./inspect.js";

/** Screen pixels to a point: at the most, and at the least at which small print can be read. */
const [ZOOM, LEAST_ZOOM] = [1.75, 1.2];
/** The pixels on both sides of a chart. */
const MARGINS = 64;
/** No chart is made narrower for a page that has this many points. */
const AMPLE = 600;

const column = find("middle");
let width = column.offsetWidth;

/** The width that there is for a chart, in points. It goes in steps, so that few resizes redraw one. */
export function room() {
  const points = Math.floor((width - MARGINS) / LEAST_ZOOM / 20) * 20;
  return points < AMPLE - 40 ? points : null;
}

/** @param {() => void} listener */
export function onNewRoom(listener) {
  addEventListener("resize", () => {
    const before = room();
    width = column.offsetWidth;
    if (room() !== before) listener();
  });
}

/**
 * As an image, a chart can run no script and load nothing.
 * @param {Figure} figure
 */
async function picture(figure) {
  const src = URL.createObjectURL(new Blob([figure.svg], { type: "image/svg+xml" }));
  const image = make("img", { alt: figure.headings[figure.page] });
  await new Promise((onload) => Object.assign(image, { onload, onerror: onload, src }));
  URL.revokeObjectURL(src);
  return image;
}

/**
 * @param {Figure} figure
 * @param {string} id
 */
async function plot(figure, id) {
  const { width, height } = figure;
  const image = picture(figure);
  const spots = figure.spots.map(({ area: [left, top, right, bottom], label, detail }) => {
    const spot = make("div");
    const edges = [top / height, 1 - right / width, 1 - bottom / height, left / width];
    spot.style.inset = edges.map((edge) => `${edge * 100}%`).join(" ");
    return explain(spot, label, detail);
  });
  const frame = make("div", { id, className: "plot" }, await image, ...spots);
  Object.assign(frame.style, { maxWidth: `${width * ZOOM}px`, aspectRatio: `${width} / ${height}` });
  return inspectable(frame, figure.headings[figure.page]);
}

/**
 * @param {Figure} figure
 * @param {Question} asked What gave this figure, and so gives its downloads.
 * @param {string} id
 * @param {(page: number) => void} [turn] Shows another chart of its group.
 */
export async function card(figure, asked, id, turn) {
  const { group, headings, page } = figure;
  const options = headings.map((text, value) =>
    make("option", { value: String(value), selected: value === page }, text),
  );
  const menu = make(
    "select",
    { id: `page-${id}`, ariaLabel: `Which of ${headings.length} charts` },
    ...options,
  );
  menu.onchange = () => turn?.(menu.selectedIndex);
  const what = (/** @type {string} */ format) =>
    id === "1" ? "difference" : format === "csv" ? "table" : "chart";
  const buttons = downloads(id, ["pdf", "svg", "png", "csv"], what, { ...asked, pages: [page, page], group });
  return make(
    "figure",
    {},
    await plot(figure, `plot-${id}`),
    make("figcaption", {}, headings.length > 1 && menu, buttons),
  );
}
