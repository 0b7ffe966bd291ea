// A link's fragment: `#share=`, the version, a dot, and then JSON that is packed with zlib and written in base64url.
//
// Version 1 holds `files`, each as text or as `{ base64 }`; the scenario among them to `open`; and the `view` of it.
// Links are pasted in places that outlive a release, so every version must go on opening.

export const PREFIX = "#share=";
const VERSION = "1";
const [MOST_BYTES, MOST_FILES, MOST_LETTERS] = [2 << 20, 100, 500_000];
/** What a link may say of the view. The scenario says the rest. */
export const SHOWN = /** @type {const} */ (["measure", "kind", "output"]);

/** @typedef {Pick<Answers["share"], "files" | "open"> & { view: Partial<View> }} Shared */

/** A reason that can be shown as it is. */
export class Refusal extends Error {}

const LIMITS = "2 MiB in 100 files, which pack into 500,000 letters";
const fromBase64 = (/** @type {string} */ text) => Uint8Array.from(atob(text), (it) => it.charCodeAt(0));

/** @param {Shared} shared */
export async function pack(shared) {
  const json = new Blob([JSON.stringify(shared)]);
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  if (json.size > MOST_BYTES || Object.keys(shared.files).length > MOST_FILES || base64.length > MOST_LETTERS)
    throw new Refusal(`a link holds at most ${LIMITS}; save this, and send its files instead`);
  return `${PREFIX}${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @param {string} name */
const isPlain = (name) =>
  /^[^\\\p{Cc}]{1,500}$/u.test(name) && name.split("/").every((part) => !["", ".", ".."].includes(part));

/**
 * Anyone may have written the link, so nothing in it is taken on trust.
 * @param {string} fragment
 */
export async function unpack(fragment) {
  const [, version, letters] = /^(\d+)\.([\w-]*)/.exec(fragment.slice(PREFIX.length)) ?? [];
  if (version && version !== VERSION)
    throw new Refusal(
      "a later Sortilege made it; close this page's tabs, and open it again while you are online",
    );
  const tooLarge = new Refusal(`it holds more than a link may, which is ${LIMITS}`);
  try {
    if (letters.length > MOST_LETTERS) throw tooLarge;
    const packed = fromBase64(letters.replaceAll("-", "+").replaceAll("_", "/"));
    let [at, size] = [0, 0];
    // A little at a time, since each byte may unpack to a thousand.
    const json = new ReadableStream({
      pull(out) {
        if (at < packed.length) out.enqueue(packed.slice(at, at + 1024));
        else out.close();
        at += 1024;
      },
    })
      .pipeThrough(new DecompressionStream("deflate"))
      .getReader();
    const chunks = [];
    for (let next = await json.read(); !next.done; next = await json.read()) {
      size += next.value.length;
      if (size > MOST_BYTES) throw tooLarge;
      chunks.push(next.value);
    }
    /** @type {Shared} */
    const { files, open, view } = JSON.parse(await new Blob(chunks).text());
    const names = Object.keys(files);
    if (names.length > MOST_FILES) throw tooLarge;
    if (!names.every(isPlain) || !names.includes(open) || !open.endsWith(".toml")) throw new Error();
    const bytes = (/** @type {Shared["files"][""]} */ content) =>
      typeof content === "string" ? new TextEncoder().encode(content) : fromBase64(content.base64);
    return {
      files: new Map(names.map((name) => [name, bytes(files[name])])),
      open,
      view: Object.fromEntries(
        SHOWN.flatMap((part) => (typeof view[part] === "string" ? [[part, view[part]]] : [])),
      ),
    };
  } catch (error) {
    throw error === tooLarge
      ? error
      : new Refusal("it is cut short or damaged; ask for the whole of it again");
  }
}
