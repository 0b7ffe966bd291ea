// Questions, each about the files as the page knows them.

import { send } from "./server.js";
import { announce, newId, state } from "./state.js";

const TAB = newId();

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {{ files?: Stamps, [key: string]: unknown }} question Its `files` must be unchanged; by default, all that the view reads.
 * @param {{ job?: string, signal?: AbortSignal }} [options]
 * @returns {Promise<Reply<Answers[Name]>>}
 */
export async function ask(name, { files = state.basis, ...question }, { job, signal } = {}) {
  const reply = await send(
    name,
    { ...question, basis: { folder: state.folder || null, files } },
    { job, signal },
  );
  if (signal?.aborted) return {};
  if (reply.outdated) announce("outdated");
  return reply;
}

/**
 * Questions of one kind, of which only the latest matters: asking stops the one before.
 * @template {keyof Answers} Name
 */
export class Lane {
  #latest = new AbortController();

  /**
   * @param {Name} name
   * @param {string} [purpose] Tells it from other lanes of that name.
   */
  constructor(name, purpose = name) {
    this.name = name;
    this.job = `${TAB}-${purpose}`;
  }

  /** @param {Parameters<typeof ask>[1]} body */
  ask(body) {
    this.stop();
    return ask(this.name, body, { job: this.job, signal: this.#latest.signal });
  }

  stop() {
    this.#latest.abort();
    this.#latest = new AbortController();
  }

  /** The part of the work that is done, if the server knows. */
  async progress() {
    return (await ask("progress", { job: this.job })).answer?.done ?? null;
  }
}
