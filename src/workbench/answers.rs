//! Each question of the page's, by name, and its answer. Nothing here knows how either travels.

use serde::Deserialize;
use serde_json::{Value, json};

use super::advice::LESS_WORK;
use super::files::{Root, Stamps};
use super::problem::problems;
use super::view::View;
use super::{adding, controls, goal, opening, results, roll, saving, sharing, strategy, suggest, tables};
use crate::error::{Cause, Diagnostic, Error, Result};
use crate::limits::{WORKBENCH_REQUEST_BYTES, WORKBENCH_SECONDS};
use crate::study::Runner;

/// The question's own fields, and the view that it is about.
pub struct Asked<'a> {
    root: &'a Root,
    body: &'a Value,
    view: View,
    runner: &'a Runner,
}

pub type Answerer = fn(&Asked) -> Result<Value>;

pub const QUESTIONS: [(&str, Answerer); 14] = [
    ("catalog", |it| Ok(it.root.catalog())),
    ("open", |it| Ok(json!(opening::open(it.root, &it.view.source)?))),
    ("controls", |it| controls::controls(it.root, &it.view)),
    ("suggest", |it| suggest::suggest(it.root, &it.view, it.runner)),
    ("add", |it| adding::add(it.root, &read(it.body)?)),
    ("results", |it| Ok(json!(results::results(it.root, &it.view, &read(it.body)?, it.runner)?))),
    ("download", |it| results::download(it.root, &it.view, &read(it.body)?, it.runner)),
    ("goal", |it| Ok(json!(goal::seek(it.root, &it.view, &read(it.body)?, it.runner)?))),
    ("table", |it| tables::table(it.root, &it.view, &read(it.body)?, it.runner)),
    ("roll", |it| roll::roll(it.root, &it.view, &read(it.body)?, it.runner)),
    ("strategy", |it| strategy::strategy(it.root, &it.view, &read(it.body)?, it.runner)),
    ("save", |it| saving::save(it.root, &it.view, &read(it.body)?)),
    ("share", |it| sharing::share(it.root, &it.view)),
    ("unchanged", |_| Ok(json!(true))),
];

/// The most that a question of this name may hold.
pub fn most_bytes(name: &str) -> usize {
    if name == "add" { adding::REQUEST_BYTES } else { WORKBENCH_REQUEST_BYTES }
}

/// Why a question was given up.
pub fn overdue() -> Error {
    let late = format!("this took more than {WORKBENCH_SECONDS} seconds, the workbench's limit");
    Diagnostic::error(late).hint(LESS_WORK).into()
}

/// An answer, or the mistakes that stood in its way, with the status that HTTP gives to such.
pub struct Reply {
    pub status: u16,
    pub body: Value,
}

/// What any question may have. One that names its basis is answered only while that holds.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Common {
    view: View,
    basis: Basis,
}

/// The folder and the files that the page was built from.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Basis {
    folder: Option<String>,
    files: Stamps,
}

fn read<'a, Q: Deserialize<'a>>(body: &'a Value) -> Result<Q> {
    Q::deserialize(body).map_err(|error| {
        let unread = Diagnostic::error(format!("the workbench cannot read this question: {error}"));
        unread.hint("reload the page, or press Start over").into()
    })
}

pub fn answer(answerer: Answerer, root: &Root, body: &Value, runner: &Runner) -> Reply {
    let Common { view, basis } = match read(body) {
        Ok(common) => common,
        Err(error) => return Reply::refusing(&error, &View::default()),
    };
    outdated(&basis, root).unwrap_or_else(|| {
        let view = View { folder: root.0.join("").display().to_string(), ..view };
        let asked = Asked { root, body, view, runner };
        let answer = answerer(&asked);
        // A file may have changed while it was being read.
        outdated(&basis, root).unwrap_or_else(|| match answer {
            Ok(body) => Reply { status: 200, body },
            Err(error) => Reply::refusing(&error, &asked.view),
        })
    })
}

impl Reply {
    /// The mistakes are marked in the view's editors.
    pub fn refusing(error: &Error, view: &View) -> Self {
        let status = match error.cause {
            Cause::Input => 422,
            Cause::Cancelled => 409,
            Cause::System => 500,
        };
        Self { status, body: json!({ "problems": problems(&error.diagnostics, view) }) }
    }
}

/// Says which part of a basis is not as the page has it, if any.
fn outdated(basis: &Basis, root: &Root) -> Option<Reply> {
    let served = root.0.display().to_string();
    let (part, why) = if basis.folder.as_ref().is_some_and(|folder| *folder != served) {
        let why = Diagnostic::error(format!("the workbench is serving another folder, `{served}`"));
        (
            "folder",
            why.hint("serve this page's folder again, or reload to work in that one; your text is kept"),
        )
    } else if basis.files.iter().any(|(name, stamp)| root.stamp(&root.0.join(name)) != *stamp) {
        ("files", Diagnostic::error("a file has changed on disk").hint("try again once it is read afresh"))
    } else {
        return None;
    };
    let body = json!({ "outdated": part, "problems": problems([&why], &View::default()) });
    Some(Reply { status: 412, body })
}
