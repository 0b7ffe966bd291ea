// Questions to the server.

const TAB = crypto.randomUUID();

/**
 * @param {string} message
 * @param {string} hint
 */
const failure = (message, hint) => ({ problems: [{ warning: false, message, hints: [hint] }] });

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} body
 * @param {{ job?: string, signal?: AbortSignal }} [options]
 * @returns {Promise<Reply<Answers[Name]>>}
 */
export async function ask(name, body, { job, signal } = {}) {
  try {
    const response = await fetch(job ? `api/${name}?job=${job}` : `api/${name}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      signal,
    });
    if (response.status === 413)
      return failure("this is more text than the workbench takes", "a rule may be up to 1 MiB");
    if (response.headers.get("content-type") !== "application/json") {
      return failure(await response.text(), "reload the page, or press Start over");
    }
    const json = await response.json();
    if (signal?.aborted) return {};
    return response.ok ? { answer: json } : json;
  } catch {
    if (signal?.aborted) return {};
    return failure(
      "the workbench is not answering",
      "start `sortilege serve` again and reload; your work is kept",
    );
  }
}

/**
 * Questions of one kind, of which only the latest matters: asking stops the one before.
 * @template {keyof Answers} Name
 */
export class Lane {
  #latest = new AbortController();

  /** @param {Name} name */
  constructor(name) {
    this.name = name;
    this.job = `${TAB}-${name}`;
  }

  /** @param {object} body */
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
