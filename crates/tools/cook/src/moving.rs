//! Moves a source or a folder, and rewrites what names it by path.
//!
//! Invariant: every edit is worked out before anything is touched, so a move that cannot be whole is not begun.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use oriel_assets::Catalog;
use oriel_core::{Error, Guid, Result, codes, json};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::{
    Node, Schemas,
    cache::{Cache, Receipt},
    cook_project, files,
    import::{Run, locate, readings},
    link::{named_file, splits},
    source::{SIDECAR, SourceFile, Sources, setting},
};

const NOT_IN_URI: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?').add(b':').add(b'"');

/// Moves a file with its sidecar, or a folder. Both paths are from `assets/`. GUIDs stay, and paths in scene files,
/// material files and `.gltf` files are rewritten; those files are returned. The project is cooked first, to learn
/// who names what, and must have no problem.
pub fn move_source(project: &Path, from: &str, to: &str, schemas: Schemas) -> Result<Vec<String>> {
    if let Some(problem) = cook_project(project, schemas, false, &|_, _| {})?.problems.into_iter().next() {
        return Err(refused("the project does not cook, so not all its references are known").with_cause(problem));
    }
    let cache = Cache::of_project(project)?.lock()?;
    let sources = Sources::scan(project)?;
    let plan = Plan::new(&sources, &files::tidy(project), from, to, cache.catalog())?;
    let mut edits = Vec::new();
    for source in &sources.list {
        let receipt = cache.find(source)?.map_err(|_| refused(format!("`{}` has just changed", source.shown)))?;
        let edited = match source.importer.run {
            Run::Linked(..) => plan.relink(source, &receipt)?,
            Run::Alone(_) => plan.repoint(source, &receipt)?,
        };
        edits.extend(edited.map(|bytes| (plan.after(&source.file), bytes)));
    }

    let folder = plan.to.parent().unwrap_or(&plan.root);
    fs::create_dir_all(folder).map_err(files::failure(folder))?;
    let [old_sidecar, new_sidecar] = [&plan.from, &plan.to].map(|file| file.with_added_extension(&SIDECAR[1..]));
    // Copied first and removed last, so that the source has its id wherever a crash leaves it.
    let has_sidecar = old_sidecar.exists();
    if has_sidecar {
        files::replace(&new_sidecar, &files::read(&old_sidecar, from)?)?;
    }
    fs::rename(&plan.from, &plan.to).map_err(files::failure(&plan.to))?;
    if has_sidecar {
        fs::remove_file(&old_sidecar).map_err(files::failure(&old_sidecar))?;
    }
    edits
        .into_iter()
        .map(|(file, bytes)| files::replace(&file, &bytes).map(|()| files::relative(&plan.root, &file)))
        .collect()
}

fn refused(reason: impl Into<String>) -> Error {
    codes::MoveRefused { reason: reason.into() }.into()
}

struct Plan {
    root: PathBuf,
    from: PathBuf,
    to: PathBuf,
    catalog: Catalog,
    /// Where every source will be.
    sources: BTreeSet<PathBuf>,
}

impl Plan {
    fn new(sources: &Sources, project: &Path, from_name: &str, to_name: &str, catalog: Catalog) -> Result<Self> {
        let root = project.join("assets");
        let [from, mut to] = [from_name, to_name].map(|name| files::tidy(&root.join(name.replace('\\', "/"))));
        if to.is_dir() || to_name.ends_with(['/', '\\']) {
            to.extend(from.file_name());
        }
        let hidden =
            |path: &Path| files::relative(&root, path).split('/').any(|part| part.is_empty() || part.starts_with('.'));
        if hidden(&from)
            || hidden(&to)
            || to.starts_with(&from)
            || [from_name, to_name].iter().any(|name| name.ends_with(SIDECAR))
        {
            return Err(refused(
                "both must be files or folders that cooking sees under `assets/`, and neither inside the other",
            ));
        }
        if from.symlink_metadata().is_err() {
            let real = sources.list.iter().map(|source| source.path.as_str());
            return Err(Error::from(codes::AssetNotFound { asset: from_name.into() }).with_nearest(from_name, real));
        }
        if to.symlink_metadata().is_ok() {
            return Err(refused(format!("`{}` exists", files::relative(&root, &to))));
        }
        if let Some(&index) = sources.by_file.get(&from)
            && !sources.list[index].importer.takes(&to)
            && (sources.list[index].importer.takes(&from) || from.extension() != to.extension())
        {
            return Err(refused("the new name would change its format"));
        }
        if root.join(setting(project, "scene").unwrap_or("main.scene.json".into())).starts_with(&from) {
            return Err(refused("it is the first scene").with_hint("set `scene` in oriel.toml to its new path first"));
        }
        let mut plan = Self { root, from, to, catalog, sources: BTreeSet::new() };
        plan.sources = sources.list.iter().map(|source| plan.after(&source.file)).collect();
        Ok(plan)
    }

    fn after(&self, file: &Path) -> PathBuf {
        file.strip_prefix(&self.from).map_or_else(|_| file.into(), |rest| files::tidy(&self.to.join(rest)))
    }

    fn folder_after(&self, source: &SourceFile) -> PathBuf {
        files::tidy(&self.after(&source.file).join(".."))
    }

    /// A scene or material file with each name that would lose its meaning replaced by a path from `assets/`.
    fn relink(&self, source: &SourceFile, receipt: &Receipt) -> Result<Option<Vec<u8>>> {
        let (folder, mut changes) = (self.folder_after(source), BTreeMap::new());
        for (name, link) in receipt.links.assets.iter().filter(|(name, _)| Guid::parse(name).is_none()) {
            let Some(row) = self.catalog.get(link.target.guid) else { continue };
            let file = self.after(&self.root.join(&row.origin.source));
            let mut meanings =
                splits(name).flat_map(|(path, _)| [&self.root, &folder].map(|base| named_file(base, path)));
            if meanings.find(|file| self.sources.contains(file)).as_ref() != Some(&file) {
                let new = files::relative(&self.root, &file) + &row.path[row.origin.source.len()..];
                changes.extend(link.places.iter().map(|&place| ((place, name.as_str()), new.clone())));
            }
        }
        if changes.is_empty() {
            return Ok(None);
        }
        rewrite(source, |member, text| changes.get(&((member.place().line, member.place().column), text)).cloned())
    }

    /// A `.gltf` file with each URI that would lose its meaning replaced.
    fn repoint(&self, source: &SourceFile, receipt: &Receipt) -> Result<Option<Vec<u8>>> {
        let (folder, mut changes) = (self.folder_after(source), BTreeMap::new());
        let folded = |path: &PathBuf| path.to_string_lossy().to_lowercase();
        for reference in receipt.inputs.keys() {
            let Some(file) = locate(source, reference)?.map(|file| self.after(&file)) else { continue };
            if readings(&folder, reference).iter().any(|reading| folded(reading) == folded(&file)) {
                continue;
            }
            if !source.path.to_lowercase().ends_with(".gltf") {
                return Err(refused(format!("`{}` would lose `{reference}`", source.shown)));
            }
            changes.insert(
                reference.as_str(),
                utf8_percent_encode(&files::relative(&folder, &file), NOT_IN_URI).to_string(),
            );
        }
        if changes.is_empty() {
            return Ok(None);
        }
        rewrite(source, |member, text| changes.get(text).filter(|_| member.key() == "uri").cloned())
    }
}

/// Replaces strings in a JSON file, and keeps its comments and layout. `new` is given a string, and the member that
/// holds it directly or in a list.
fn rewrite(source: &SourceFile, new: impl Fn(&Node, &str) -> Option<String>) -> Result<Option<Vec<u8>>> {
    let bytes = files::read(&source.file, &source.shown)?;
    let (root, mut text) = (Node::parse(&bytes, &source.shown, "JSON")?, files::text(&bytes).0.into_owned());
    let mark = bytes.strip_suffix(text.as_bytes()).unwrap_or_default();
    // Nodes come off the stack last first, so the earlier spans stay true.
    let mut waiting = vec![(&root, &root)];
    while let Some((member, node)) = waiting.pop() {
        if let Some(name) = node.scalar().and_then(|value| new(member, value.as_str()?)) {
            text.replace_range(node.span(), &json!(name).to_string());
        }
        let in_list = !node.children().is_empty() && node.items().is_ok();
        waiting.extend(node.children().iter().map(|child| (if in_list { member } else { child }, child)));
    }
    Ok(Some([mark, text.as_bytes()].concat()))
}
