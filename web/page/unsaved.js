// The unsaved texts that are not in the editor, and the notice that a file has changed under one.

import { find, make, problemNotes, refill } from "./dom.js";
import { editors } from "./editors.js";
import { clashes, discard, keptTexts, setAside } from "./kept.js";
import { isListed, NEW } from "./sources.js";
import { on, state } from "./state.js";
import { choose } from "./tabs.js";

const list = find("unsaved", HTMLDetailsElement);
let shown = "";

/** @param {KeptText & { id: string }} kept */
function card({ id, folder, source, text, part = "house" }) {
  const use = () => {
    setAside(part, id);
    editors[part].edit(text);
    choose(part);
  };
  const drop = () => {
    if (confirm("Throw this text away?")) discard(id);
    show();
  };
  const where =
    folder !== state.folder ? ` in ${folder}` : isListed(source) ? "" : ", which is gone from the folder";
  return make(
    "div",
    { className: "version" },
    make(
      "p",
      { className: "aside" },
      source === NEW ? `Your own dice${where}` : `Typed for ${source}${where}`,
    ),
    make("pre", { className: "code", tabIndex: 0 }, text),
    (part === "house" || state.editable) &&
      make("button", { type: "button", className: "quiet", onclick: use }, "Put in the editor"),
    make("button", { type: "button", className: "quiet", onclick: drop }, "Throw away"),
  );
}

function show() {
  const { source } = state.view;
  const others = keptTexts().filter(
    ({ id, text, part = "house" }) => id !== state.texts[part].id && text !== state.view[part],
  );
  // Any other text is still in the editor of its own rule.
  const isPressing = (/** @type {KeptText} */ kept) =>
    kept.folder === state.folder && (kept.source === source || !isListed(kept.source));
  const [pressing, changed] = [others.filter(isPressing), clashes()];
  const wanted = JSON.stringify([others, pressing.length, changed, state.editable]);
  if (wanted === shown) return;
  shown = wanted;
  list.hidden = others.length === 0;
  list.open ||= pressing.length > 0;
  find("unsaved-count").textContent = `Other unsaved texts (${others.length})`;
  refill(find("unsaved-texts"), [...pressing, ...others.filter((kept) => !isPressing(kept))].map(card));
  const notice = (/** @type {string} */ name) => ({
    warning: true,
    message: `\`${name}\` has changed on disk, and you have changed it here too`,
    hints: ["Your changes are on show. Save shows both versions, and lets you choose."],
  });
  find("changed").replaceChildren(...problemNotes(changed.map(notice)));
}

on("kept", show);
on("opened", () => {
  [list.open, shown] = [false, ""];
});
