// Downloads, and saving the view as a scenario.

import { ask } from "./api.js";
import { find, make, problemNotes } from "./dom.js";
import { keep, remember, state } from "./state.js";

const dialog = find("saving", HTMLDialogElement);
const name = find("name", HTMLInputElement);
const news = find("save-news");

/** @param {{ format: string, pages?: number[], group?: number }} what */
export async function download(what) {
  find("notice").textContent = "Preparing the file…";
  const { answer, problems = [] } = await ask("download", { view: state.view, ...what });
  find("notice").textContent = answer ? `Downloaded ${answer.name}` : "";
  if (!answer) return find("problems").replaceChildren(...problemNotes(problems));
  const bytes = Uint8Array.from(atob(answer.base64), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  make("a", { href, download: answer.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {Node[]} notes
 * @param {boolean} [asking] Whether files would be overwritten.
 */
function tell(notes, asking = false) {
  news.replaceChildren(...notes);
  find("overwrite").hidden = !asking;
  find("save-submit").hidden = asking;
}

/**
 * @param {boolean} overwrite
 * @param {() => void} saved
 */
async function save(overwrite, saved) {
  const view = { ...state.view, name: name.value.trim().replace(/\.(toml|rules)$/, "") };
  const { answer, problems = [] } = await ask("save", { view, overwrite });
  if (answer?.exists) {
    const message = `${answer.exists.join(" and ")} ${answer.exists.length > 1 ? "are" : "is"} there already.`;
    tell(problemNotes([{ warning: true, message, hints: ["Overwrite, or type another name."] }]), true);
    return name.focus();
  }
  if (!answer?.written) return tell(problemNotes(problems));
  const scenario = answer.written[answer.written.length - 1];
  keep({ name: view.name });
  // The file now says it all, and an older view of it must not hide that.
  remember(`view:${scenario}`, null);
  const command = `sortilege run ${/^[\w./-]+$/.test(scenario) ? scenario : `"${scenario}"`}`;
  const done = make(
    "p",
    {},
    `Saved ${answer.written.join(" and ")}. For every file, run `,
    make("code", {}, command),
  );
  tell([make("div", { className: "done" }, done)]);
  find("save-close").focus();
  saved();
}

/** @param {() => void} saved */
export function onSaved(saved) {
  find("save-form").onsubmit = (event) => {
    event.preventDefault();
    save(false, saved);
  };
  find("overwrite").onclick = () => save(true, saved);
}

function offerToSave() {
  if (dialog.open) return;
  name.value = state.view.name;
  find("folder").textContent = [
    state.folder,
    ...(state.opened.kind === "saved" ? state.view.source.split("/").slice(0, -1) : []),
  ].join("/");
  tell([]);
  dialog.showModal();
  name.select();
}

name.oninput = () => tell([]);
find("save").onclick = offerToSave;
find("save-close").onclick = () => dialog.close();
find("report").onclick = () => download({ format: "report" });
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  offerToSave();
});
