// Downloads. Each is worked out afresh from the question that gave what is on screen.

import { ask } from "./api.js";
import { find, make } from "./dom.js";
import { PARTS, state } from "./state.js";

/**
 * @param {Question} asked
 * @param {string} format
 * @param {"download" | "table" | "strategy"} [name] The question that gives the file.
 */
export async function download(asked, format, name = "download") {
  const lagging = PARTS.some((part) => asked.view[part] !== state.view[part]);
  find("notice").textContent = "Preparing the file…";
  const reply = await ask(name, { ...asked, format });
  const { answer, problems = [] } = /** @type {Reply<Answers["download"]>} */ (reply);
  find("notice").textContent = answer
    ? `Downloaded ${answer.name}${lagging ? ", as on screen: without your latest edit" : ""}`
    : `Nothing was downloaded: ${problems[0]?.message.replaceAll("`", "")}.`;
  if (!answer) return;
  const bytes = Uint8Array.from(atob(answer.base64), (letter) => letter.charCodeAt(0));
  offerFile(answer.name, bytes);
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function offerFile(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A button for each format.
 * @param {string} id
 * @param {string[]} formats
 * @param {(format: string) => string} what
 * @param {Question} asked
 * @param {Parameters<typeof download>[2]} [name]
 */
export function downloads(id, formats, what, asked, name) {
  const button = (/** @type {string} */ format) => {
    const ariaLabel = `Download the ${what(format)} as ${format.toUpperCase()}`;
    const onclick = () => download(asked, format, name);
    const properties = { id: `${format}-${id}`, className: "quiet", ariaLabel, onclick };
    return make("button", { type: "button", ...properties }, format.toUpperCase());
  };
  return make("span", { className: "downloads" }, "Download", ...formats.map(button));
}
