// Asks for new figures whenever the view changes, and shows how that is going.

import { Lane } from "./api.js";
import { find, make, problemNotes, refill } from "./dom.js";
import { download } from "./download.js";
import { showMistakes } from "./editors.js";
import { card, onNewRoom, room } from "./figures.js";
import { light } from "./inspect.js";
import { PATIENCE, Progress, sayStopped } from "./progress.js";
import { shownView } from "./shown.js";
import { isInStep, on, state } from "./state.js";
import { table } from "./table.js";
import { isChosen } from "./tabs.js";

/** A request this young is let finish, or else a slider that kept moving would never see an answer. */
const GRACE = 150;

const lane = new Lane("results");
const progress = new Progress(find("busy"), lane, () => {
  stop();
  vouch(null);
  settle([]);
  sayStopped(find("method"), "These figures are out of date.", request);
});
/** Which chart of each group is on show, and whether the next answer should turn to one of the measure. */
const pages = [0, 0];
let follow = true;
/** What gave the figures on show. */
let answered = /** @type {Question | null} */ (null);
/** Whether the view has changed behind another tab. */
let due = false;
/** The request in flight. */
let flight = /** @type {{ since: number } | null} */ (null);
/** The timer of a request that waits its turn. */
let waiting = 0;

/** The timer that marks the figures on show as old. */
let ageing = 0;

/** @param {string | null} method How the figures on show were found, or `null` if they are out of date. */
function vouch(method) {
  clearTimeout(ageing);
  ageing = 0;
  const old = method === null && find("figures").hasChildNodes();
  find("method").textContent = method ?? (old ? "These figures are out of date." : "");
  document.body.classList.toggle("stale", old);
}

/** New figures are on their way. A later change does not put off the marking of the old ones. */
function expect() {
  find("results").ariaBusy = "true";
  ageing ||= window.setTimeout(vouch, PATIENCE, null);
}

/** Odds that are out of sight would only hold up the answer that is not. */
function putOff() {
  stop();
  vouch(null);
  [due, find("results").ariaBusy] = [true, "false"];
}

function request() {
  if (!state.controls || state.trouble) return;
  if (!isChosen("odds")) return putOff();
  due = false;
  expect();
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
  progress.watch();
  const asked = { view: shownView(), files: state.basis };
  const { answer, problems, outdated } = await lane.ask({ ...asked, pages, follow, room: room() });
  const cards = await Promise.all(
    answer?.figures.map((figure) =>
      card(figure, asked, String(figure.group), (page) => turn(figure.group, page)),
    ) ?? [],
  );
  if (flight !== own) return;
  flight = null;
  if (outdated) return progress.end();
  if (answer) {
    answered = asked;
    show(answer, cards);
  }
  vouch(answer && isInStep() ? answer.method : null);
  if (!waiting) return settle(answer?.problems ?? problems ?? []);
  expect();
  send();
}

/**
 * @param {number} group
 * @param {number} page
 */
function turn(group, page) {
  [pages[group], follow] = [page, false];
  request();
}

/**
 * @param {Answers["results"]} answer
 * @param {HTMLElement[]} cards
 */
function show({ figures, headline, findings, listing, drawn, assumed }, cards) {
  const tables = figures.flatMap(({ tables, group }) => {
    if (tables.length === 0)
      return [make("p", { className: "aside" }, "This table is too long to show. Download it as CSV.")];
    return tables.map((listing, place) => table(listing, listing.title, `table-${group}-${place}`));
  });
  if (listing) tables.splice(drawn ? tables.length : 0, 0, table(listing, listing.title, "measures-table"));
  light(null);
  refill(find("figures"), cards);
  refill(find("tables"), tables);
  find("headline").replaceChildren(
    ...headline.map(({ label, figure }) => make("p", {}, make("b", {}, figure), label)),
  );
  find("assumed").hidden = !assumed;
  find("assumption").textContent = assumed;
  find("findings").replaceChildren(...findings.map((finding) => make("li", {}, finding)));
  find("undrawn").hidden =
    drawn || headline.length > 0 || answered?.view.kind !== "saved" || !state.view.measure;
}

let told = "";

/** @param {Problem[]} all */
function settle(all) {
  // An editor has its text's own warnings already.
  const problems = all.filter((problem) => !(problem.mark && problem.warning));
  // An alert is read out each time that it is filled.
  if (JSON.stringify(problems) !== told) {
    find("problems").replaceChildren(...problemNotes(problems.filter(({ note }) => !note)));
    find("notes").replaceChildren(...problemNotes(problems.filter(({ note }) => note)));
  }
  told = JSON.stringify(problems);
  if (isInStep()) showMistakes([...state.mistakes, ...problems.filter((problem) => problem.mark)]);
  progress.end();
  find("results").ariaBusy = "false";
}

function stop() {
  clearTimeout(waiting);
  [flight, waiting] = [null, 0];
  lane.stop();
  progress.end();
}

find("report").onclick = () => download((!due && answered) || { view: shownView() }, "report");

onNewRoom(request);
on("tab", () => (isChosen("odds") ? due : flight) && request());
on("measure", () => {
  follow = true;
});
on("view", request);
on("controls", () => {
  find("lagging").hidden = isInStep();
});
for (const topic of /** @type {const} */ (["edited", "changing"]))
  on(topic, () => {
    stop();
    expect();
  });
on("trouble", () => {
  stop();
  vouch(null);
  settle(state.trouble ?? []);
});
on("opened", () => {
  pages.fill(0);
  [told, follow, answered] = ["", true, null];
  for (const id of ["lagging", "undrawn", "assumed"]) find(id).hidden = true;
  for (const id of ["headline", "figures", "tables", "findings", "problems", "notes"])
    find(id).replaceChildren();
  vouch(null);
});
