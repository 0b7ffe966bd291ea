// How far a long question has got, and a button to stop it.

import { make } from "./dom.js";

/** Work that ends sooner than this shows no progress, and the figures that it replaces are not marked as old. */
export const PATIENCE = 250;

export class Progress {
  #bar = make("progress", { ariaLabel: "Progress" });
  #percent = make("span");
  /** Counts the questions, so that the watch on an earlier one ends. */
  #turn = 0;

  /**
   * @param {HTMLElement} host
   * @param {{ progress(): Promise<number | null> }} lane
   * @param {() => void} onclick
   */
  constructor(host, lane, onclick) {
    this.host = host;
    this.lane = lane;
    host.append(
      this.#bar,
      this.#percent,
      make("button", { type: "button", className: "quiet", onclick }, "Stop"),
    );
  }

  async watch() {
    const turn = ++this.#turn;
    while (true) {
      await new Promise((wake) => setTimeout(wake, PATIENCE));
      const done = turn === this.#turn ? await this.lane.progress() : null;
      if (turn !== this.#turn) return;
      this.host.hidden = false;
      this.#percent.textContent = done ? `${Math.floor(done * 100)}%` : "";
      if (done) this.#bar.value = done;
      else this.#bar.removeAttribute("value");
    }
  }

  end() {
    this.#turn += 1;
    this.host.hidden = true;
  }
}

/**
 * Says that the work was stopped, and offers it again.
 * @param {HTMLElement} status
 * @param {string} more
 * @param {() => void} onclick
 */
export function sayStopped(status, more, onclick) {
  const again = make("button", { type: "button", className: "quiet", onclick }, "Run again");
  status.replaceChildren(`Stopped. ${more} `, again);
  again.focus();
}
