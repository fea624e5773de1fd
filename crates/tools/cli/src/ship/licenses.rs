//! The notices that must go with other people's code.
//!
//! Invariant: every library is named, with the licence that it declares, even if its package holds no text of one.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use oriel_core::{Error, Result, Value, codes};
use walkdir::WalkDir;

use crate::files;

/// Their name in a build.
pub const FILE: &str = "licenses.txt";

const OWN: &str = include_str!("../../../../../LICENSE");
const OPENING: &str = "This game includes the software below, under these licences.\n";
/// How the names of files with such texts start, in lower case.
const NAMES: [&str; 5] = ["license", "licence", "copying", "copyright", "notice"];

/// The libraries that share each text.
#[derive(Default)]
struct Notices(BTreeMap<String, BTreeSet<String>>);

/// Those of the engine, of Rust's own library, and of the crates in these folders.
pub fn of_program(crates: &BTreeSet<PathBuf>) -> Result<String> {
    let mut notices = Notices::default();
    notices.add(format!("Oriel {} (MIT)", env!("CARGO_PKG_VERSION")), OWN);
    notices.add("The Rust standard library (MIT OR Apache-2.0)".into(), &mit("The Rust Project Contributors"));
    for folder in crates {
        let file = folder.join("Cargo.toml");
        let manifest: Value = toml::from_str(&files::read_text(&file)?).map_err(|error| {
            Error::from(codes::FileMalformed { format: "TOML".into(), reason: error.message().into() })
                .in_file(file.display())
        })?;
        notices.add_package(&manifest["package"], folder);
    }
    Ok(format!("{OPENING}{}", notices.text()))
}

/// Those of the npm packages that any of these modules, named from `root`, belong to.
pub fn of_packages<'a>(root: &Path, modules: impl Iterator<Item = &'a String>) -> Result<String> {
    let folders = modules.filter_map(|module| {
        let (above, within) = module.rsplit_once("node_modules/")?;
        let name: Vec<_> = within.split('/').take(if within.starts_with('@') { 2 } else { 1 }).collect();
        Some(root.join(above).join("node_modules").join(name.join("/")))
    });
    let mut notices = Notices::default();
    for folder in folders.collect::<BTreeSet<_>>() {
        let file = folder.join("package.json");
        let facts = if file.exists() { oriel_cook::read_json(&file)?.to_value() } else { Value::Null };
        notices.add_package(&facts, &folder);
    }
    Ok(notices.text())
}

/// The MIT licence, for a holder who sent no copy of it.
fn mit(holder: &str) -> String {
    format!("Copyright (c) {holder}\n\n{}", &OWN[OWN.find("Permission").expect("it is the MIT licence")..])
}

impl Notices {
    fn add(&mut self, library: String, text: &str) {
        self.0
            .entry(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").trim().into())
            .or_default()
            .insert(library);
    }

    /// `Cargo.toml` and `package.json` name these facts alike.
    fn add_package(&mut self, facts: &Value, folder: &Path) {
        let fact = |key: &str| facts[key].as_str();
        let name = fact("name").map_or(folder.file_name().unwrap_or_default().to_string_lossy(), Into::into);
        let declared = fact("license").unwrap_or("no licence declared");
        let mut library = format!("{name} {} ({declared})", fact("version").unwrap_or_default());
        // That licence asks that players be told where the library's source is.
        if let Some(address) = fact("repository").filter(|_| declared.contains("MPL")) {
            library += &format!(", whose source is at {address}");
        }
        // One level down is where a crate keeps the C library that it wraps.
        let entries = WalkDir::new(folder).max_depth(2).into_iter().flatten().map(|entry| entry.into_path());
        let texts: Vec<_> = entries.filter(|path| is_notice(path, folder)).flat_map(fs::read).collect();
        texts.iter().for_each(|text| self.add(library.clone(), &String::from_utf8_lossy(text)));
        if texts.is_empty() && declared.split([' ', '/', '(', ')']).any(|choice| choice == "MIT") {
            self.add(library, &mit(&format!("the authors of {name}")));
        } else if texts.is_empty() {
            self.add(library, "The package holds no text of its licence. See https://spdx.org/licenses/ for that.");
        }
    }

    fn text(&self) -> String {
        let mut sections: Vec<_> = self.0.iter().map(|(text, libraries)| (Vec::from_iter(libraries), text)).collect();
        sections.sort();
        let section = |(libraries, text): &(Vec<&String>, &String)| {
            let libraries: String = libraries.iter().map(|library| format!("{library}\n")).collect();
            format!("\n{}\n{libraries}\n{text}\n", "=".repeat(80))
        };
        sections.iter().map(section).collect()
    }
}

fn is_notice(path: &Path, package: &Path) -> bool {
    let inside = path.strip_prefix(package).unwrap_or(path).to_string_lossy().to_lowercase();
    let is_code = [".rs", ".js", ".mjs", ".ts", ".json", ".map"].iter().any(|ending| inside.ends_with(ending));
    !is_code && inside.split(['/', '\\']).any(|part| NAMES.iter().any(|name| part.starts_with(name)))
}
