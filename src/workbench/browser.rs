//! The page's questions in a web worker, about files that the browser keeps.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use super::answers::{self, QUESTIONS, Reply, most_bytes, overdue};
use super::files::{Root, Store};
use super::view::View;
use crate::error::Diagnostic;
use crate::files::{Files, Memory, ReadError};
use crate::host;
use crate::limits::WORKBENCH_SECONDS;
use crate::study::Runner;

#[derive(Debug)]
struct Kept;

impl Kept {
    fn name(&self, path: &Path) -> String {
        self.identity(path).to_string_lossy().into_owned()
    }
}

impl Files for Kept {
    fn bytes(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
        let name = self.name(path);
        let size = host::size(&name).ok_or(ReadError::Io(io::ErrorKind::NotFound.into()))?;
        if u64::from(size) > limit { Err(ReadError::TooLarge) } else { Ok(host::read(&name)) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Memory::default().identity(path)
    }
}

impl Store for Kept {
    fn files(&self) -> Arc<dyn Files> {
        Arc::new(Self)
    }

    /// There are no links, but a scenario may name any path as its rule's.
    fn confine(&self, path: &Path) -> Result<(), Diagnostic> {
        let name = self.identity(path);
        if name.has_root() || name.starts_with("..") {
            let outside = Diagnostic::error(format!("`{}` is outside this page's files", path.display()));
            return Err(outside.hint("open it under Files, and name it as it is listed there"));
        }
        Ok(())
    }

    fn paths(&self) -> Vec<PathBuf> {
        host::names().into_iter().map(PathBuf::from).collect()
    }

    fn is_file(&self, path: &Path) -> Option<bool> {
        self.has(path).then_some(true)
    }

    fn add(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        host::write(&self.name(path), bytes);
        Ok(())
    }

    fn replace<'p>(&self, files: &[(&'p Path, String)]) -> Result<(), (&'p Path, io::Error)> {
        files.iter().for_each(|(path, text)| host::write(&self.name(path), text.as_bytes()));
        Ok(())
    }
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| host::log_panic(&panic.to_string())));
}

/// How long the page lets a question take, and its reply to one that takes longer, as JSON.
#[wasm_bindgen]
pub fn patience() -> String {
    let reply = Reply::refusing(&overdue(), &View::default()).body;
    json!({ "seconds": WORKBENCH_SECONDS, "reply": reply }).to_string()
}

/// The reply as JSON, or nothing for a question that is too long.
#[wasm_bindgen]
pub fn answer(name: &str, question: &str) -> Option<String> {
    let (_, answerer) =
        QUESTIONS.into_iter().find(|(known, _)| *known == name).expect("the page asks no other");
    let body: Value = serde_json::from_str(question).ok().filter(|_| question.len() <= most_bytes(name))?;
    let root = Root(PathBuf::new(), Arc::new(Kept));
    let Reply { status, body } = answers::answer(answerer, &root, &body, &Runner::default());
    Some(if status == 200 { format!("{{\"answer\":{body}}}") } else { body.to_string() })
}
