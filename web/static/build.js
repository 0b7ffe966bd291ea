// Writes the static page: `node web/static/build.js [FOLDER]`. Needs Rust with its wasm32-unknown-unknown target.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { editions } from "./lighten.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TARGET = "wasm32-unknown-unknown";
/** The stack is `limits::STACK_BYTES`. Every browser that can run the page has the vector instructions. */
const FLAGS = ["-Ctarget-feature=+simd128", `-Clink-arg=-zstack-size=${8 << 20}`];
/** The code that no first answer needs: for PDF, for PNG, for reading workbooks, and for saving and mistakes. */
const LATE = [
  "krilla subsetter skrifa read_fonts write_fonts font_types pdf_writer xmp_writer kurbo",
  "sortilege::report::pdf sortilege::report::chart::render::pdf",
  "tiny_skia png fdeflate miniz_oxide zlib_rs flate2",
  "calamine zip cfb quick_xml sortilege::scenario::sheet::xlsx sortilege::scenario::sheet::ods",
  "toml_edit sortilege::scenario::rewrite annotate_snippets",
].flatMap((line) => line.split(" "));
/** As `serve` sends it, and with leave to run WebAssembly. */
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'";

/**
 * @param {string} program
 * @param {string[]} words
 */
function run(program, ...words) {
  const env = { ...process.env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: FLAGS.join(" ") };
  try {
    return execFileSync(program, words, { cwd: ROOT, env, stdio: [0, "pipe", 2], maxBuffer: 1 << 26 });
  } catch (error) {
    console.error(String(error));
    process.exit(1);
  }
}

const core = ["--locked", "--features=page"];
const about = JSON.parse(
  String(run("cargo", "metadata", "--format-version=1", "--filter-platform", TARGET, ...core)),
);
/** @returns {{ version: string, manifest_path: string }} */
const crate = (/** @type {string} */ name) =>
  about.packages.find((/** @type {{ name: string }} */ it) => it.name === name);
const built = (/** @type {string[]} */ ...parts) => join(about.target_directory, ...parts);

const out = resolve(process.argv[2] ?? built("site"));
if (existsSync(out) && readdirSync(out).length > 0 && !existsSync(join(out, "core.bin"))) {
  console.error(`${out} holds other files, which the page might replace. Name a new or an empty folder.`);
  process.exit(2);
}

run("cargo", "rustc", "--lib", "--crate-type=cdylib", "--profile=page", "--target", TARGET, ...core);
// The tool must be of the library's own version.
const { version } = crate("wasm-bindgen");
const tool = built(`wasm-bindgen-${version}`);
run(
  "cargo",
  "install",
  "--quiet",
  "--debug",
  `wasm-bindgen-cli@${version}`,
  "--bin=wasm-bindgen",
  "--root",
  tool,
);
const bound = built(TARGET, "page", "bound");
const binding = [
  "--target=web",
  "--no-typescript",

  "--out-name=core",
  "--out-dir",
  bound,
];
run(join(tool, "bin", "wasm-bindgen"), ...binding, built(TARGET, "page", "sortilege.wasm"));

/** @type {Map<string, Buffer | string>} */
const files = new Map();
// A file of this folder's takes the place of the page's own of that name.
for (const folder of ["web/page", "web/static", "assets/fonts"].map((name) => join(ROOT, name)))
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort())
    if (statSync(join(folder, name)).isFile() && !/^(build|lighten)\.js$|\.d\.ts$/.test(name))
      files.set(name.replaceAll("\\", "/"), readFileSync(join(folder, name)));
const dejavu = join(dirname(crate("dejavu").manifest_path), "assets/dejavu-fonts-ttf-2.37");
for (const name of ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf"])
  files.set(name, readFileSync(join(dejavu, "ttf", name)));
files.set("LICENSE-DejaVu.txt", readFileSync(join(dejavu, "LICENSE")));
files.set("LICENSE-Sortilege.txt", readFileSync(join(ROOT, "LICENSE")));
files.set("core.js", readFileSync(join(bound, "core.js")));
const { light, whole } = editions(
  readFileSync(join(bound, "core_bg.wasm")),
  new RegExp(`(?<![\\w:])(${LATE.join("|")})::`),
);
// The page unpacks these itself, since a host may not compress them, and may unpack what ends in `.gz`.
files.set("core.bin", gzipSync(light, { level: 9 }));
files.set("core-whole.bin", gzipSync(whole, { level: 9 }));

const head = [
  `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
  '<link rel="stylesheet" href="static.css">',
  '<script type="module" src="start.js"></script>',
];
const page = String(files.get("index.html"));
files.set("index.html", page.replace('<script type="module" src="main.js"></script>', head.join("\n    ")));

const hash = createHash("sha256");
for (const content of files.values()) hash.update(content);
const edition = { id: hash.digest("hex"), names: [...files.keys()].filter((name) => name !== "offline.js") };
files.set("offline.js", `const EDITION = ${JSON.stringify(edition)};\n${files.get("offline.js")}`);

for (const [name, content] of files) {
  mkdirSync(dirname(join(out, name)), { recursive: true });
  writeFileSync(join(out, name), content);
}
console.log(`Wrote ${files.size} files to ${out}`);
