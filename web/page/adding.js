// Files that are dropped on the page or picked, and so copied into the folder.

import { ask } from "./api.js";
import { find } from "./dom.js";
import { go } from "./opening.js";
import { listSources } from "./sources.js";
import { state } from "./state.js";

const LARGEST = 16 << 20;

const input = find("file", HTMLInputElement);

/** @type {Record<string, (name: string) => unknown>} What to do with a file of each kind once it is there. */
export const uses = { rule: go };

/**
 * A file of the folder's, as the scenario on show would name it.
 * @param {string} name
 */
export function fromScenario(name) {
  const here = state.view.source.endsWith(".toml") ? state.view.source.split("/").slice(0, -1) : [];
  const there = name.split("/");
  while (here.length > 0 && here[0] === there[0]) for (const path of [here, there]) path.shift();
  return [...here.map(() => ".."), ...there].join("/");
}

/**
 * @param {File} file
 * @returns {Promise<string | null>}
 */
const inBase64 = (file) =>
  new Promise((done) => {
    const reader = new FileReader();
    reader.onloadend = () => done(reader.error ? null : (String(reader.result).split("base64,")[1] ?? ""));
    reader.readAsDataURL(file);
  });

/** @param {File} file */
async function add(file) {
  const refuse = (/** @type {string[]} */ ...words) => {
    find("notice").textContent = `Nothing was added: ${words.join("; ").replaceAll("`", "")}.`;
  };
  if (file.size > LARGEST)
    return refuse(`${file.name} is larger than 16 MiB`, "copy it into the folder yourself");
  const base64 = await inBase64(file);
  if (base64 === null) return refuse(`${file.name} cannot be read`, "drop a file, not a folder");
  const { answer, problems: [problem] = [] } = await ask("add", { name: file.name, base64, files: {} });
  if (!answer) return refuse(problem.message, ...problem.hints);
  await listSources();
  await uses[answer.kind](answer.name);
  find("notice").textContent = `Copied into the folder as ${answer.name}`;
}

/** @param {string} accept The endings to offer. */
export function pickFile(accept) {
  input.accept = accept;
  input.click();
}

/** @param {File[]} files */
async function addAll(files) {
  // A rule is opened first, so that the others go with it.
  const isRule = (/** @type {File} */ { name }) => Number(name.endsWith(".rules"));
  for (const file of files.sort((a, b) => isRule(b) - isRule(a))) await add(file);
}

input.onchange = () => {
  addAll([...(input.files ?? [])]);
  input.value = "";
};

// These come before the editor's own, which would paste a file's bytes.
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  const listener = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") addAll([...event.dataTransfer.files]);
  };
  addEventListener(type, listener, true);
}
