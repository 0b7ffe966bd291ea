//! What the browser does for the core on the static page. `web/static/host.js` is the other side.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    /// The path of each file that the browser keeps.
    pub fn names() -> Vec<String>;

    pub fn size(name: &str) -> Option<u32>;

    pub fn read(name: &str) -> Vec<u8>;

    /// All that one question writes is kept together, or not at all.
    pub fn write(name: &str, bytes: &[u8]);

    /// A bundled font's file. If it has yet to be fetched, the question is abandoned, and asked again once it is.
    pub fn font(name: &str) -> Vec<u8>;

    /// Tells the page what part of the work is done.
    pub fn advanced(part: f64);

    /// The name of the vector width to use, or nothing for the fastest.
    pub fn vector() -> String;

    #[wasm_bindgen(js_name = logPanic)]
    pub fn log_panic(message: &str);
}
