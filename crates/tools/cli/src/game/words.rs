//! What a game mentions, which decides what is linked into it.
//!
//! Invariant: it errs towards more. A name in a comment costs some bytes, but one that was missed would cost a feature.

use std::{collections::BTreeSet, fs, path::Path};

use oriel_core::lean::COMMON;
use walkdir::{DirEntry, WalkDir};

/// The calls that make use of lanes.
const KERNELS: [&str; 2] = ["par_for_each", "par_spans"];
const PACKS: &str = "packs";

/// The names in some code.
pub struct Words(BTreeSet<String>);

impl Words {
    /// Those in the Rust of some packages.
    pub fn of<'a>(packages: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut words: BTreeSet<_> = packages.into_iter().flat_map(sources).flat_map(|text| names(&text)).collect();
        if ["with_lod", "lods"].iter().any(|word| words.contains(*word)) {
            words.insert("LevelOfDetail".into());
        }
        Self(words)
    }

    /// Those in a project's modules, but not in their comments.
    pub fn of_scripts(root: &Path, modules: &BTreeSet<String>) -> Self {
        let code = modules.iter().filter_map(|module| {
            let text = String::from_utf8_lossy(&fs::read(root.join(module)).ok()?).into_owned();
            Some(oriel_link::compact(module, &text).unwrap_or(text).replace("assets.add", PACKS))
        });
        Self(code.flat_map(|text| names(&text)).collect())
    }

    /// Whether these, or the `cooked` names, need more than the common runtime.
    pub fn has_rare(&self, cooked: &BTreeSet<String>) -> bool {
        let is_rare = |word: &String| COMMON.split(['*', ',']).any(|rare| rare.eq_ignore_ascii_case(word));
        self.0.iter().chain(cooked).filter(|word| !word.is_empty()).any(is_rare)
    }

    /// Whether it runs packs or scripts that were not cooked, which may reach anything.
    pub fn is_open(&self) -> bool {
        self.0.contains(PACKS) || self.0.contains("install_script")
    }

    pub fn has_kernels(&self) -> bool {
        KERNELS.iter().any(|call| self.0.contains(*call))
    }

    /// Its types and the `cooked` names, as `oriel_core::lean` reads them. Only those that the engine's `crates`
    /// could ask about are listed, since each change of the list compiles the engine again.
    pub fn listed(&self, cooked: &BTreeSet<String>, crates: &Path) -> String {
        let types = self.0.iter().filter(|word| word.starts_with(char::is_uppercase));
        let mut unlisted: BTreeSet<_> = types.chain(cooked).map(String::as_str).collect();
        let mut listed = BTreeSet::new();
        for text in sources(crates) {
            listed.extend(text.split('"').filter_map(|quoted| unlisted.take(quoted)));
        }
        listed.into_iter().flat_map(|word| [word, ","]).collect()
    }
}

fn names(code: &str) -> Vec<String> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(String::from).collect()
}

/// What cannot be read cannot be compiled either.
fn sources(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let is_foreign = |name: &str| name.starts_with('.') || ["target", "node_modules"].contains(&name);
    let is_own = move |entry: &DirEntry| entry.depth() == 0 || !is_foreign(&entry.file_name().to_string_lossy());
    let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_own).flatten();
    let rust = entries.filter(|entry| entry.path().extension().is_some_and(|it| it == "rs"));
    rust.filter_map(|entry| fs::read_to_string(entry.path()).ok())
}
