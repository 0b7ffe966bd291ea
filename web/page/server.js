// How a question reaches whatever answers it. No other module knows that this is HTTP.

import { failure, TOO_LONG } from "./failure.js";

/** Whether the browser itself keeps the files, as it does for the static page. */
export const IN_BROWSER = false;

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} question
 * @param {{ job?: string, signal?: AbortSignal }} options A job replaces the last of its name.
 * @returns {Promise<Reply<Answers[Name]>>}
 */
export async function send(name, question, { job, signal }) {
  try {
    const response = await fetch(job ? `api/${name}?job=${job}` : `api/${name}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(question),
      signal,
    });
    if (response.status === 413) return TOO_LONG;
    if (response.headers.get("content-type") !== "application/json")
      return failure(await response.text(), "reload the page, or press Start over");
    const json = await response.json();
    return response.ok ? { answer: json } : json;
  } catch {
    const gone = failure(
      "the workbench is not answering",
      "start `sortilege serve` again; your work is kept",
    );
    return { ...gone, outdated: "server" };
  }
}
