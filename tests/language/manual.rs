//! The manual's tables keep up with the rules that they describe.

use std::fs;

use include_dir::Dir;

use crate::support::RULES;

fn page(name: &str) -> String {
    fs::read_to_string(format!("docs/{name}.md")).unwrap()
}

#[test]
fn each_games_page_gives_every_parameter_with_its_default() {
    for game in ["children-of-fire", "feng-shui", "exalted"] {
        let (page, folder) = (page(&format!("games/{game}")), RULES.get_dir(game).unwrap());
        let files = folder.dirs().chain([folder]).flat_map(Dir::files);
        for line in files.flat_map(|file| file.contents_utf8().unwrap().lines()) {
            if let ["param", name, "=", default, ..] = line.split(' ').collect::<Vec<_>>()[..] {
                let row = format!("| `{name}` | {} |", default.trim_matches('"'));
                assert!(page.contains(&row), "{game} lacks {row}");
            }
        }
    }
}

#[test]
fn every_example_is_listed_and_has_a_known_answer() {
    let page = page("examples");
    for file in RULES.get_dir("examples").unwrap().files() {
        let name = format!("/{}", file.path().file_name().unwrap().display());
        assert!(page.contains(&name) && include_str!("questions.csv").contains(&name), "{name}");
    }
}
