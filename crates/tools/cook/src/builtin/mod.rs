//! The built-in font.
//!
//! Invariant: it is cooked only for a project that may show text, so no other game ships it.

mod bake;
mod kerning;

use std::{fs, path::Path};

use oriel_assets::{Font, Row};
use oriel_core::{Result, json};
use oriel_pack::Product;

use crate::{cook::Cook, import::pack};

/// The components that show text.
pub const COMPONENTS: [&str; 3] = ["Text", "TextField", "Lettering"];

/// Raise it when baking changes.
const VERSION: u32 = 1;

/// The font's row, if a scene has one of [`COMPONENTS`] or the project's code names one.
pub fn font_row(cook: &Cook) -> Result<Option<Row>> {
    let receipts = || cook.results.values().flatten().map(|done| &done.receipt);
    let project =
        cook.sources.list.iter().find_map(|source| source.project.as_deref()).filter(|_| cook.sources.in_project);
    let in_code = project.is_some_and(|project| {
        let modules = receipts().flat_map(|receipt| &receipt.modules).flat_map(|modules| modules.found());
        let packs = cook.sources.list.iter().filter(|source| pack::IMPORTER.takes(&source.file));
        let files = modules.map(|path| project.join(path)).chain(packs.map(|source| source.file.clone()));
        files.chain(["src", "tests"].map(|folder| project.join(folder))).any(|path| names_text(&path, 0))
    });
    // A source that fails keeps its last good version, which may show text.
    let had_it =
        || cook.results.values().any(Result::is_err) && cook.cache.catalog().get(Font::builtin().guid()).is_some();
    if !(in_code || receipts().any(|receipt| receipt.main().facts.contains_key("text")) || had_it()) {
        return Ok(None);
    }
    let is_current = |row: &&Row| row.facts.get("version") == Some(&VERSION.into()) && cook.cache.bytes(row).is_ok();
    if let Some(row) = cook.cache.catalog().get(Font::builtin().guid()).filter(is_current) {
        return Ok(Some(row.clone()));
    }
    let mut font = Font::default();
    font.baked = bake::bake().expect("the font's version is pinned");
    (font.family, font.weight, font.axes) = ("Inter".into(), 400, vec!["wght".into()]);
    let facts = json!({ "family": font.family, "weight": font.weight, "axes": font.axes, "version": VERSION });
    let product = Product::new("", &font, facts);
    cook.cache.store_builtin(Font::builtin().guid(), Font::BUILTIN, product).map(Some)
}

fn names_text(path: &Path, depth: u32) -> bool {
    if let Ok(entries) = fs::read_dir(path) {
        return depth < 16 && entries.flatten().any(|entry| names_text(&entry.path(), depth + 1));
    }
    let is_code = path.extension().is_some_and(|ending| ["rs", "ts", "js", "json"].iter().any(|it| ending == *it));
    let text = is_code.then(|| fs::read_to_string(path).ok()).flatten().unwrap_or_default();
    let may_name = |line: &str| COMPONENTS.iter().any(|name| line.contains(name));
    let code = text.lines().filter(|line| may_name(line) && !line.trim_start().starts_with(['/', '*']));
    code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .any(|word| COMPONENTS.contains(&word))
}
