// The files that the browser keeps, which all tabs and workers at this address share.

/** @typedef {Map<string, Uint8Array<ArrayBuffer>>} Contents Each file by its path. */
/** @typedef {Map<string, Uint8Array<ArrayBuffer> | null>} Changes `null` deletes a file. */

/** `about` holds the revision, which every change replaces. */
const STORES = ["files", "about"];

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const result = (request) =>
  new Promise((done, fail) => {
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
  });

/** @type {IDBDatabase | null} */
let database = null;
let last = {
  revision: /** @type {number | undefined} */ (undefined),
  files: /** @type {Contents} */ (new Map()),
};

/** @param {IDBTransactionMode} mode */
async function begin(mode) {
  if (!database) {
    const request = indexedDB.open("sortilege", 1);
    request.onupgradeneeded = () => STORES.map((name) => request.result.createObjectStore(name));
    database = await result(request);
    // As happens when the site's data is cleared, or a later release needs the database.
    database.onclose = database.onversionchange = () => {
      database?.close();
      database = null;
    };
  }
  const transaction = database.transaction(STORES, mode, { durability: "strict" });
  const [files, about] = STORES.map((name) => transaction.objectStore(name));
  return { transaction, files, about, revision: await result(about.get("revision")) };
}

async function load() {
  const { files, revision } = await begin("readonly");
  if (revision !== last.revision) {
    const [names, contents] = await Promise.all([result(files.getAllKeys()), result(files.getAll())]);
    last = { revision, files: new Map(names.map((name, index) => [String(name), contents[index]])) };
  }
  return last;
}

/**
 * Makes all the changes, unless the files are no longer at this revision.
 * @param {Changes} changes
 * @param {number | undefined} expected
 */
async function commit(changes, expected) {
  const { transaction, files, about, revision } = await begin("readwrite");
  if (revision !== expected) return false;
  for (const [name, bytes] of changes) bytes ? files.put(bytes, name) : files.delete(name);
  about.put(Math.random(), "revision");
  return new Promise((done, fail) => {
    transaction.oncomplete = () => done(true);
    transaction.onabort = () => fail(transaction.error);
  });
}

/** The browser would not keep a change. */
export class Unkept extends Error {
  message = "this browser would not keep the files";
  hint = "let it store data for this site, or make room under Files";
}

/**
 * Does work on the files as they are now. If it changes some, and so has another tab meanwhile, it is done again.
 * @template T
 * @param {(files: Contents, changes: Changes) => T} work
 * @returns {Promise<T>}
 */
export async function withFiles(work) {
  while (true) {
    // A browser that keeps nothing can still play the bundled rules, and what is typed.
    const loaded = await load().catch(() => null);
    const changes = new Map();
    const outcome = work(loaded?.files ?? new Map(), changes);
    if (changes.size === 0) return outcome;
    const kept = await (loaded && commit(changes, loaded.revision).catch(() => null));
    if (kept === null) throw new Unkept();
    if (kept) return outcome;
  }
}

/**
 * @param {Uint8Array | undefined} one
 * @param {Uint8Array} other
 */
export const sameBytes = (one, other) =>
  one?.length === other.length && one.every((byte, index) => byte === other[index]);
