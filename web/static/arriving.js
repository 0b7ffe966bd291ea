// What arrives for the static page alone. This loads first, so as to hear of it before the rest of the page.

import { PREFIX } from "./link.js";

addEventListener("hashchange", (event) => {
  if (!location.hash.startsWith(PREFIX)) return;
  event.stopImmediatePropagation();
  location.reload();
});

// The page takes any drop that has no scenario in it.
addEventListener(
  "drop",
  async (event) => {
    const dropped = [...(event.dataTransfer?.files ?? [])];
    if (!dropped.some(({ name }) => name.endsWith(".toml"))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    document.body.classList.remove("dropping");
    (await import("./files.js")).bring(dropped);
  },
  true,
);
