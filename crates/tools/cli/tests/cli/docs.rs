use std::{collections::BTreeSet, env, fs};

use oriel_core::codes::TABLE;
use oriel_inspect::reference;

use crate::support::repository;

/// What follows this line of a page is generated.
const MARK: &str = "<!-- The rest is written by `./x docs`. -->\n";

pub fn check(page: &str, generated: &str) {
    let path = repository().join("docs").join(page);
    let text = fs::read_to_string(&path).unwrap();
    let (opening, rest) = text.split_once(MARK).expect("the page has its mark");
    if env::var_os("ORIEL_WRITE_DOCS").is_some() {
        fs::write(path, [opening, MARK, generated].concat()).unwrap();
    } else {
        assert!(rest == generated, "docs/{page} is stale: run `./x docs`");
    }
}

#[test]
fn the_page_of_errors_is_the_table() {
    check("errors.md", &reference::errors());
}

#[test]
fn the_page_of_commands_is_the_registry() {
    check("commands.md", &reference::operations(&oriel_cli::registry()));
}

#[test]
fn the_page_of_fields_is_the_schemas() {
    check("fields.md", &reference::schemas(oriel_app::builtin_types().unwrap().into_iter().map(|it| it.1).collect()));
}

#[test]
fn codes_are_unique_and_kebab_case() {
    let mut seen = BTreeSet::new();
    for row in TABLE.iter().flat_map(|(_, rows)| *rows) {
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
        assert!(row.code.split('-').all(is_word), "`{}` is not kebab-case", row.code);
        assert!(seen.insert(row.code), "`{}` is declared twice", row.code);
        assert!(row.detail.iter().all(|field| is_word(field.name)), "a detail of `{}` is not one word", row.code);
    }
}
