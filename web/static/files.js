// The files that the browser keeps: listed, opened from disk, downloaded and deleted.

import { button, dialog, headerButton, refusal } from "./dialog.js";
import { find, make, refill } from "./dom.js";
import { download, offerFile } from "./download.js";
import { go } from "./opening.js";
import { reread } from "./reading.js";
import { asScenario, shownView } from "./shown.js";
import { isListed } from "./sources.js";
import { sameBytes, withFiles } from "./store.js";

const ENDINGS = [".rules", ".toml", ".csv", ".tsv", ".xlsx", ".ods", ".ttf", ".otf"];
const LARGEST = 16 << 20;

const aside = (/** @type {(Node | string)[]} */ ...words) => make("p", { className: "aside" }, ...words);
const list = make("ul", { id: "kept-files" });
const news = make("div", { id: "files-news", role: "alert" });
const input = make("input", {
  id: "from-disk",
  type: "file",
  multiple: true,
  hidden: true,
  accept: ENDINGS.join(),
});

/** @param {string} format */
function figures(format) {
  const onclick = () => {
    keeping.close();
    download({ view: asScenario(shownView()) }, format);
  };
  return button(`${format}.csv`, onclick, { className: "quiet" });
}

const keeping = dialog(
  "keeping",
  "Your files",
  [
    aside("They are kept in this browser alone, which may clear them. Download any that you would miss."),
    list,
    news,
    aside("Every figure of the view on show, unrounded: ", figures("summary"), " ", figures("distributions")),
    aside(
      "To write Parquet files or workbooks, run many scenarios at once or fill in a manuscript, use the ",
      make("code", {}, "sortilege"),
      " command, which reads these same files.",
    ),
    input,
  ],
  [button("Open from disk…", () => input.click(), { className: "primary" })],
);

/** @param {string} name */
async function remove(name) {
  if (!confirm(`Delete ${name} from this browser?`)) return;
  const failed = (/** @type {unknown} */ error) => refusal("Nothing was deleted", error);
  await show(await withFiles((_, changes) => changes.set(name, null)).then(() => [], failed));
  await reread();
}

/** @param {Node[]} [notes] */
async function show(notes = []) {
  const row = (/** @type {[string, Uint8Array<ArrayBuffer>]} */ [name, bytes]) => {
    const act = (/** @type {string} */ label, /** @type {() => void} */ onclick) =>
      button(label, onclick, { className: "quiet", ariaLabel: `${label} ${name}` });
    const save = act("Download", () => offerFile(name.replace(/^.*\//, ""), bytes));
    return make(
      "li",
      {},
      make("span", {}, name),
      save,
      act("Delete", () => remove(name)),
    );
  };
  const rows = await withFiles((files) => [...files].map(row));
  refill(list, rows.length > 0 ? rows : [make("li", {}, "There are none yet. Save makes some.")]);
  news.replaceChildren(...notes);
  if (!keeping.open) keeping.showModal();
}

/** @param {File} file */
async function contents(file) {
  if (!ENDINGS.some((ending) => file.name.toLowerCase().endsWith(ending)))
    throw new Error(`${file.name} does not end in one of ${ENDINGS.join(" ")}`);
  if (file.size > LARGEST) throw new Error(`${file.name} is larger than 16 MiB, the limit`);
  return /** @type {const} */ ([file.name, new Uint8Array(await file.arrayBuffer())]);
}

/**
 * A scenario names its files, so they come together and under their own names, or not at all.
 * @param {File[]} picked
 */
export async function bring(picked) {
  try {
    const brought = await Promise.all(picked.map(contents));
    await withFiles((files, changes) => {
      const others = brought.filter(([name, bytes]) => files.has(name) && !sameBytes(files.get(name), bytes));
      const names = others.map(([name]) => name).join(", ");
      if (names && !confirm(`This browser has another version of ${names}. Replace it?`))
        throw new Error(`this browser's version of ${names} stays`);
      for (const [name, bytes] of brought) changes.set(name, bytes);
    });
  } catch (error) {
    return show(refusal("Nothing was opened", error));
  }
  await reread();
  const names = picked.map(({ name }) => name);
  const source = names.find((name) => name.endsWith(".toml") && isListed(name)) ?? names.find(isListed);
  if (!source) return show();
  keeping.close();
  await go(source);
  find("notice").textContent = `Copied into this browser: ${names.join(", ")}`;
}

headerButton("Files", () => show());
input.onchange = () => {
  bring([...(input.files ?? [])]);
  input.value = "";
};
