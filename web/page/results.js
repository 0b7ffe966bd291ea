// Asks for new figures whenever the view changes, and shows how that is going.

import { Lane } from "./api.js";
import { find, make, problemNotes } from "./dom.js";
import { showMistakes } from "./editor.js";
import { picture, showFigures } from "./figures.js";
import { on, shownView, state } from "./state.js";

/** A request this young is let finish, or else a slider that kept moving would never see an answer. */
const GRACE = 150;
/** Work that ends sooner than this shows no progress. */
const PATIENCE = 250;

const lane = new Lane("results");
const bar = find("progress", HTMLProgressElement);
const pages = [0, 0];
/** The request in flight. */
let flight = /** @type {{ since: number } | null} */ (null);
/** The timer of a request that waits its turn. */
let waiting = 0;

function request() {
  if (!state.controls) return;
  find("results").ariaBusy = "true";
  clearTimeout(waiting);
  const left = flight ? flight.since + GRACE - performance.now() : 0;
  waiting = left > 0 ? window.setTimeout(send, left) : 0;
  if (!waiting) send();
}

async function send() {
  clearTimeout(waiting);
  waiting = 0;
  const own = { since: performance.now() };
  flight = own;
  follow(own);
  const { answer, problems } = await lane.ask({ view: shownView(), pages });
  const images = await Promise.all(answer?.figures.map(picture) ?? []);
  if (flight !== own) return;
  flight = null;
  if (answer) {
    showFigures(answer.figures, images, pages, request);
    const cards = answer.headline.map(({ label, figure }) => make("p", {}, make("b", {}, figure), label));
    find("headline").replaceChildren(...cards);
    find("findings").replaceChildren(...answer.findings.map((finding) => make("li", {}, finding)));
  }
  if (waiting) return void send();
  settle(answer?.method ?? null, answer?.problems ?? problems ?? []);
}

/**
 * @param {string | null} method How the figures on show were found, or `null` if they are out of date.
 * @param {Problem[]} problems
 */
export function settle(method, problems) {
  const current = state.soundHouse === state.view.house;
  // The editor has the house rule's own warnings already.
  const told = problems.filter((problem) => !(problem.mark && problem.warning));
  find("problems").replaceChildren(...problemNotes(told));
  if (current) showMistakes([...state.mistakes, ...told.filter((problem) => problem.mark)]);
  find("method").textContent =
    method ?? (find("figures").hasChildNodes() ? "These figures are out of date." : "");
  document.body.classList.toggle("stale", method === null);
  find("busy").hidden = true;
  find("results").ariaBusy = "false";
}

/** @param {{ since: number }} own */
async function follow(own) {
  while (true) {
    await new Promise((wake) => setTimeout(wake, PATIENCE));
    const done = flight === own ? await lane.progress() : null;
    if (flight !== own) return;
    document.body.classList.add("stale");
    find("method").textContent = "Working…";
    find("busy").hidden = false;
    find("percent").textContent = done ? `${Math.floor(done * 100)}%` : "";
    if (done) bar.value = done;
    else bar.removeAttribute("value");
  }
}

function stop() {
  clearTimeout(waiting);
  [flight, waiting] = [null, 0];
  lane.stop();
}

find("stop").onclick = () => {
  stop();
  settle(null, []);
  const again = make("button", { type: "button", className: "quiet", onclick: request }, "Run again");
  find("method").replaceChildren("Stopped. These figures are out of date. ", again);
  again.focus();
};

on("view", request);
on("opened", () => {
  stop();
  pages.fill(0);
  find("results").ariaBusy = "true";
  for (const id of ["headline", "figures", "tables", "findings", "problems", "method"])
    find(id).replaceChildren();
});
