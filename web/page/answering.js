// A tab's answer, which follows the view while the tab is on show, and is marked whenever it does not.

import { Lane } from "./api.js";
import { find, make, offer, problemNotes, refill, spoken } from "./dom.js";
import { Progress, sayStopped } from "./progress.js";
import { shownView } from "./shown.js";
import { isInStep, on, state } from "./state.js";
import { isChosen } from "./tabs.js";

/** How long a slider must rest before the question is asked again. */
const REST = 200;
const OLD = "This answer is out of date.";

/**
 * @template {keyof Answers} Name
 * @param {string} tab
 * @param {Name} name
 * @param {() => object | null} question What to ask besides the view, if there is anything to ask yet.
 * @param {(answer: Answers[Name], asked: Question) => Node[] | Promise<Node[]>} render
 */
export function answering(tab, name, question, render) {
  const lane = new Lane(name, tab);
  const [status, busy] = [make("span"), make("span", { className: "busy", hidden: true })];
  const body = make("div", { className: "body", ariaLive: "polite" });
  const menus = make("div", { className: "fields" });
  /** @type {Record<string, string>} The value that was picked on each axis, for an answer about one cell. */
  let at = {};
  const line = make("div", { className: "status" }, status, busy);
  const whole = make(
    "div",
    { id: `${tab}-answer`, className: "answer", ariaBusy: "false" },
    menus,
    line,
    body,
  );
  find(`${tab}-panel`).append(whole);
  const progress = new Progress(busy, lane, () => {
    outdate();
    sayStopped(status, body.hasChildNodes() ? OLD : "", seek);
  });
  /** The timer of the next question, the count of those that were dropped, and whether one is due. */
  let [timer, turn, due] = [0, 0, true];

  /** @param {boolean} old */
  function markOld(old) {
    whole.classList.toggle("old", old && body.hasChildNodes());
    status.textContent = old && body.hasChildNodes() ? OLD : "";
  }

  function outdate() {
    clearTimeout(timer);
    lane.stop();
    progress.end();
    [turn, due, whole.ariaBusy] = [turn + 1, true, "false"];
    markOld(true);
  }

  /** @param {Menu} menu */
  function picker({ axis, values, value }) {
    const select = make("select", { id: `${tab}-at-${axis}` });
    const choices = values.map((value) => ({ value, label: value }));
    offer(select, choices, value);
    select.onchange = () => {
      at = { ...at, [axis]: select.value };
      seek();
    };
    return make("label", { className: "wide" }, spoken(axis), select);
  }

  async function seek() {
    outdate();
    const more = state.controls && !state.trouble && question();
    if (!more) return;
    const [own, asked] = [turn, { view: shownView(), files: state.basis, at, ...more }];
    [due, whole.ariaBusy] = [false, "true"];
    progress.watch();
    const { answer, problems, outdated } = await lane.ask(asked);
    const nodes = answer ? await render(answer, asked) : problemNotes(problems ?? []);
    if (own !== turn) return;
    if (outdated) return outdate();
    progress.end();
    // A refusal leaves the menus, as the way to another cell.
    if (answer) refill(menus, (Object(answer).menus ?? []).map(picker));
    refill(body, nodes);
    whole.ariaBusy = "false";
    markOld(!isInStep());
  }

  on("view", () => {
    outdate();
    if (!isChosen(tab)) return;
    whole.ariaBusy = "true";
    timer = window.setTimeout(seek, REST);
  });
  on("tab", () => due && isChosen(tab) && seek());
  on("opened", () => {
    at = {};
    for (const part of [menus, body]) part.replaceChildren();
    outdate();
  });
  for (const topic of /** @type {const} */ (["edited", "changing", "trouble"])) on(topic, outdate);
  return { seek, outdate };
}
