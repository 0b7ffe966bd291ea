// Makes a light core from the whole one, with no second build. A question that traps in it is asked again of the whole.

const [CUSTOM, IMPORTS, CODE] = [0, 2, 10];
/** A function's body with no locals, which only traps. */
const TRAP = [3, 0, 0x00, 0x0b];
/** The compiler merges functions that are alike, so one this small may well serve other code than its name says. */
const SMALL = 120;

/** Reads WebAssembly's binary format. */
class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  number() {
    const byte = this.bytes[this.at++];
    /** @type {number} */
    const rest = byte < 128 ? 0 : this.number();
    return (byte % 128) + 128 * rest;
  }

  /** Bytes that follow their count. */
  counted() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** The sections from here on. */
  sections() {
    const found = [];
    while (this.at < this.bytes.length) found.push({ id: this.number(), body: this.counted() });
    return found;
  }
}

/** @returns {number[]} */
const written = (/** @type {number} */ number) =>
  number < 128 ? [number] : [(number % 128) + 128, ...written(number >>> 7)];
const counted = (/** @type {Buffer} */ bytes) => Buffer.concat([Buffer.from(written(bytes.length)), bytes]);

/**
 * The whole, and a light one in which each function with such a name only traps. Neither keeps the names.
 * @param {Buffer} core
 * @param {RegExp} late
 */
export function editions(core, late) {
  const sections = new Reader(core.subarray(8)).sections();
  const body = (/** @type {number} */ wanted) =>
    sections.filter(({ id }) => id === wanted).map((it) => new Reader(it.body));
  const names = body(CUSTOM).find((section) => String(section.counted()) === "name");
  const listed = new Reader(names?.sections().find(({ id }) => id === 1)?.body ?? Buffer.of(0));
  const named = new Map(
    Array.from({ length: listed.number() }, () => [listed.number(), String(listed.counted())]),
  );
  // All that the core imports are functions, which are numbered before its own.
  const [[imports], [code]] = [body(IMPORTS), body(CODE)];
  const [first, count] = [imports.number(), code.number()];
  const functions = Array.from({ length: count }, (_, index) => {
    const own = counted(code.counted());
    return own.length > SMALL && late.test(named.get(first + index) ?? "") ? Buffer.from(TRAP) : own;
  });
  const light = Buffer.concat([Buffer.from(written(count)), ...functions]);
  const joined = (/** @type {Buffer} */ code) =>
    Buffer.concat([
      core.subarray(0, 8),
      ...sections.flatMap(({ id, body }) =>
        id === CUSTOM ? [] : [Buffer.of(id), counted(id === CODE ? code : body)],
      ),
    ]);
  return { whole: joined(code.bytes), light: joined(light) };
}
