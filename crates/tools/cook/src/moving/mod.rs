//! Moves a source or a folder, and rewrites what names it by path.
//!
//! Invariant: every edit is worked out before anything is touched, so a move that cannot be whole is not begun.

mod text;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use oriel_assets::Catalog;
use oriel_core::{Error, Guid, Result, codes};

use crate::{
    Schemas,
    cache::{Cache, Receipt},
    cook_project, files,
    import::{Run, has_ending, pack},
    references::{file_name, folded, is_absolute, locate, locate_from, named_file, readings, splits},
    source::{SIDECAR, SourceFile, Sources, setting},
};

/// New contents by file, or None for one that has to stay as it is.
type Edits = Vec<(PathBuf, Option<Vec<u8>>)>;

/// Moves a file with its sidecar, or a folder. Both paths are from `assets/`. GUIDs stay, and paths in our own JSON,
/// glTF, OBJ, MTL and Tiled files are rewritten; those files are returned. The project is cooked first, to learn
/// who names what, and must have no problem.
pub fn move_source(project: &Path, from: &str, to: &str, schemas: Schemas) -> Result<Vec<String>> {
    if let Some(problem) = cook_project(project, schemas, false, &|_, _| {})?.problems.into_iter().next() {
        return Err(refused("the project does not cook, so not all its references are known").with_cause(problem));
    }
    let cache = Cache::of_project(project)?.lock()?;
    let sources = Sources::scan(project)?;
    let plan = Plan::new(&sources, &files::tidy(project), from, to, cache.catalog())?;
    let mut edits = BTreeMap::new();
    for source in &sources.list {
        let receipt = cache.find(source)?.map_err(|_| refused(format!("`{}` has just changed", source.shown)))?;
        plan.keep_imports(source, &receipt)?;
        let wanted = match source.importer.run {
            Run::Linked(..) => vec![(source.file.clone(), plan.relink(source, &receipt)?)],
            Run::Alone(_) => plan.repoint(source, &receipt)?,
        };
        for (file, bytes) in wanted {
            if *edits.entry(file.clone()).or_insert_with(|| bytes.clone()) != bytes {
                let shown = files::relative(&plan.root, &file);
                return Err(refused(format!("the sources that share `{shown}` would need different paths in it")));
            }
        }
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
        .filter_map(|(file, bytes)| Some((plan.after(&file), bytes?)))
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

    fn folder_after(&self, file: &Path) -> PathBuf {
        files::tidy(&self.after(file).join(".."))
    }

    /// One of our own JSON files, with each name that would lose its meaning replaced by a path from `assets/`.
    fn relink(&self, source: &SourceFile, receipt: &Receipt) -> Result<Option<Vec<u8>>> {
        let (folder, mut changes, mut linked) = (self.folder_after(&source.file), BTreeMap::new(), BTreeSet::new());
        for (name, link) in &receipt.links.assets {
            let Some(row) = self.catalog.get(link.target.guid) else { continue };
            linked.insert(self.root.join(&row.origin.source));
            let file = self.after(&self.root.join(&row.origin.source));
            let mut meanings =
                splits(name).flat_map(|(path, _)| [&self.root, &folder].map(|base| named_file(base, path)));
            if Guid::parse(name).is_none() && meanings.find(|file| self.sources.contains(file)).as_ref() != Some(&file)
            {
                let new = files::relative(&self.root, &file) + &row.path[row.origin.source.len()..];
                changes.extend(link.places.iter().map(|&place| ((place, name.as_str()), new.clone())));
            }
        }
        if !has_ending(&source.file, ".json") {
            let lost = changes
                .keys()
                .next()
                .map(|(_, name)| refused(format!("the code of `{}` names `{name}`", source.shown)));
            return lost.map_or(Ok(None), Err);
        }
        let mut read = self.inputs(source, receipt)?;
        read.retain(|file| !linked.contains(file));
        if changes.is_empty() && read.is_empty() {
            return Ok(None);
        }
        let mut shaders = BTreeSet::new();
        let edited = text::rewrite_json(&source.file, &source.shown, |_, member, name| {
            // A pack's parameters carry names away from where they are written, and an instance leaves out `#pack`.
            if pack::IMPORTER.takes(&source.file) {
                let wanted = if member.key() == "pack" { format!("{name}#pack") } else { name.into() };
                let (_, new) = changes.iter().find(|((_, old), _)| *old == wanted)?;
                return Some(new[..new.len() - (wanted.len() - name.len())].into());
            }
            if member.key() != "shader" {
                return changes.get(&((member.place().line, member.place().column), name)).cloned();
            }
            let file =
                [&self.root, source.folder()].map(|base| named_file(base, name)).into_iter().find(|it| it.is_file())?;
            let (after, from_root) = (self.after(&file), named_file(&self.root, name));
            let stays = from_root == after || named_file(&folder, name) == after && from_root != self.to;
            shaders.insert(file);
            (!stays).then(|| files::relative(&self.root, &after))
        })?;
        // Shaders import each other by relative paths, so they have to move as one folder or not at all.
        let moved = read.iter().filter(|file| file.starts_with(&self.from)).count();
        if !read.is_subset(&shaders) && moved > 0 && (moved < read.len() || read.contains(&self.from)) {
            return Err(refused(format!("the shaders of `{}` import each other by path", source.shown)));
        }
        Ok(edited)
    }

    /// Code is not rewritten, so the modules under `assets/` that a script imports move with it or not at all.
    fn keep_imports(&self, source: &SourceFile, receipt: &Receipt) -> Result<()> {
        let project = files::tidy(&self.root.join(".."));
        let modules =
            receipt.modules.iter().flat_map(|modules| modules.found()).map(|path| files::tidy(&project.join(path)));
        let code = |file: &PathBuf| !file.ends_with("package.json") && !file.iter().any(|part| part == "node_modules");
        let modules: Vec<_> = modules.filter(code).collect();
        let moved = modules.iter().filter(|file| file.starts_with(&self.from)).count();
        let renamed = self.from == source.file && self.from.parent() == self.to.parent();
        let alone = modules == [source.file.clone()];
        if moved == 0 || renamed || alone || moved == modules.len() && self.from.is_dir() {
            return Ok(());
        }
        Err(refused(format!("the code of `{}` imports files by path", source.shown)))
    }

    /// The other files that a source read.
    fn inputs(&self, source: &SourceFile, receipt: &Receipt) -> Result<BTreeSet<PathBuf>> {
        receipt.inputs.keys().filter_map(|reference| locate(source, reference).transpose()).collect()
    }

    /// A source of another format, and the files through which it names more, with the paths that would break replaced.
    fn repoint(&self, source: &SourceFile, receipt: &Receipt) -> Result<Edits> {
        if receipt.inputs.is_empty() {
            return Ok(Vec::new());
        }
        if !text::names_files(&source.file) {
            let lost = receipt.inputs.keys().find(|name| self.new_path(source, &source.file, name).is_some());
            return lost.map_or(Ok(Vec::new()), |name| Err(refused(format!("`{}` would lose `{name}`", source.shown))));
        }
        let holders = self.inputs(source, receipt)?.into_iter().filter(|file| text::names_files(file));
        let edits = holders.chain([source.file.clone()]).map(|file| {
            let shown = format!("assets/{}", files::relative(&self.root, &file));
            let edited = text::rewrite(&file, &shown, |name| self.new_path(source, &file, name))?;
            Ok((file, edited))
        });
        edits.collect()
    }

    /// What has to replace a reference that starts from the folder of the file `base`, if anything.
    fn new_path(&self, source: &SourceFile, base: &Path, reference: &str) -> Option<String> {
        let find = |base: &Path, reference: &str| {
            let start = if is_absolute(reference) { source.file.as_path() } else { base };
            let file = self.after(&locate_from(source, start.parent()?, reference).ok()??);
            Some((readings(&self.folder_after(start), reference).iter().any(|it| folded(it) == folded(&file)), file))
        };
        let mut from_model = [reference, file_name(reference)].into_iter().filter(|_| has_ending(&source.file, ".obj"));
        let (holds, file) = find(base, reference).or_else(|| from_model.find_map(|name| find(&source.file, name)))?;
        (!holds).then(|| files::relative(&self.folder_after(base), &file))
    }
}
