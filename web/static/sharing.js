// Makes a link to the view on show.

import { ask } from "./api.js";
import { button, dialog, headerButton, refusal } from "./dialog.js";
import { make, problemNotes } from "./dom.js";
import { pack } from "./link.js";
import { asScenario, standing } from "./shown.js";
import { state } from "./state.js";

/** Some chats take no more letters than this in a message. */
const SHORT = 2000;

const box = make("input", { id: "link", readOnly: true, className: "code", onfocus: () => box.select() });
const field = make("label", {}, "Link", box);
const news = make("div", { id: "share-news", role: "status" });
const copy = button("Copy", copyLink, { className: "primary" });
const sharing = dialog("sharing", "Share this view", [field, news], [copy]);

async function copyLink() {
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    copy.textContent = "Copied";
  } catch {
    copy.textContent = "Press Ctrl-C or ⌘C";
  }
}

/**
 * The same files, less the folders that hold them all.
 * @param {Answers["share"]} answer
 */
function shortened({ files, open }) {
  let start = open.slice(0, open.lastIndexOf("/") + 1);
  while (!Object.keys(files).every((name) => name.startsWith(start))) start = start.replace(/[^/]*\/$/, "");
  const entries = Object.entries(files).map(([name, content]) => [name.slice(start.length), content]);
  return { files: Object.fromEntries(entries), open: open.slice(start.length) };
}

/** What to tell the user, and the link if there is one. */
async function made() {
  const shown = standing();
  const { answer, problems = [] } = await ask("share", { view: asScenario(state.view) });
  if (!answer) return { notes: [make("p", {}, "No link was made."), ...problemNotes(problems)] };
  const held = shortened(answer);
  try {
    const link = new URL(`./${await pack({ ...held, view: shown })}`, location.href).href;
    const remarks = [
      `The link itself holds ${Object.keys(held.files).join(", ")}. Anyone who has it can read all of that. Nothing is uploaded.`,
      answer.fonts && "Your fonts are left out, so readers see the bundled type.",
      link.length > SHORT &&
        `It has ${link.length.toLocaleString("en")} letters, which some chats cut short.`,
    ];
    return { link, notes: remarks.flatMap((it) => (it ? [make("p", { className: "aside" }, it)] : [])) };
  } catch (error) {
    return { notes: refusal("No link was made", error) };
  }
}

headerButton("Share", async () => {
  const { link = "", notes } = await made();
  [box.value, field.hidden, copy.hidden, copy.textContent] = [link, !link, !link, "Copy"];
  news.replaceChildren(...notes);
  if (!sharing.open) sharing.showModal();
});
