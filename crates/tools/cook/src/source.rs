//! Which files are sources, and who each one is.
//!
//! Invariant: a source's id is in its sidecar, and no two sources share one. A new id follows from the path, so two
//! people who add the same file write the same sidecar.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use oriel_assets::{Script, TextureShape};
use oriel_core::{Error, Guid, Result, codes, json};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Node,
    cache::Cache,
    files,
    import::{
        Importer,
        cooker::{Cooker, Cookers},
        script,
    },
};

pub const SIDECAR: &str = ".meta.json";

/// What a sidecar can ask of an importer.
#[derive(Clone, Default, Serialize)]
pub struct Settings {
    /// Whether an image holds data, not colour.
    pub linear: Option<bool>,
    /// What an image's pictures, one under another, make.
    pub shape: Option<TextureShape>,
    /// Whether textures are stored in blocks.
    pub compress: bool,
    /// What cooks it, if it is of one of the game's own kinds. This comes from `oriel.toml`.
    pub cooker: Option<Arc<Cooker>>,
    /// How many coarser levels to make of each mesh that has none.
    pub lods: u32,
    /// How far a model's vertices may be moved.
    pub envelope: f32,
}

/// A file that has an importer.
#[derive(Clone)]
pub struct SourceFile {
    /// Its path in the catalog.
    pub path: String,
    /// Its path in errors.
    pub shown: String,
    /// Its tidy path on disk.
    pub file: PathBuf,
    /// The folder that the paths in a scene start from.
    pub root: PathBuf,
    /// The folder that its references must stay in.
    pub project: Option<PathBuf>,
    pub importer: &'static Importer,
    pub id: Guid,
    pub settings: Settings,
    /// What is wrong with its sidecar.
    pub fault: Option<Error>,
}

/// The sources of one cook.
#[derive(Default)]
pub struct Sources {
    pub list: Vec<SourceFile>,
    pub by_file: BTreeMap<PathBuf, usize>,
    /// Whether `list` is all there is. Otherwise files join as they are named.
    pub in_project: bool,
    /// The project's name.
    pub scope: String,
}

impl SourceFile {
    /// The GUID of the asset with this key. The main asset's key is empty.
    pub fn guid(&self, key: &str) -> Guid {
        self.id.derive(key)
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    pub fn sidecar(&self) -> PathBuf {
        self.file.with_added_extension(&SIDECAR[1..])
    }

    /// A project's TypeScript game. It cannot move, so its id needs no sidecar.
    fn game(project: &Path) -> Option<Self> {
        let file = Some(project.join(Script::GAME)).filter(|file| file.exists())?;
        let (path, shown, id) = (Script::GAME.into(), Script::GAME.into(), new_id(Script::GAME, |_| false));
        let (root, project, importer) = (project.join("assets"), Some(project.into()), &script::IMPORTER);
        Some(Self { path, shown, file, root, project, importer, id, settings: Settings::default(), fault: None })
    }

    fn read_sidecar(&mut self) -> Result<()> {
        let (sidecar, shown) = (self.sidecar(), self.shown.clone() + SIDECAR);
        if !sidecar.exists() {
            return Ok(());
        }
        let fields = [&["id"], self.importer.settings].concat();
        let root = Node::parse_own(&files::read(&sidecar, &shown)?, &shown, "sidecar", &fields)?;
        if let Some(id) = root.children().iter().find(|member| member.key() == "id") {
            self.id = Guid::parse(id.read()?).filter(|id| !id.is_none()).ok_or_else(|| id.invalid("a UUID"))?;
        }
        if let Some(space) = root.get("colorSpace") {
            self.settings.linear = Some(space.choice(&[("srgb", false), ("linear", true)])?);
        }
        self.settings.shape = TextureShape::read(&root)?;
        if let Some(layers) = root.get("layers").filter(|_| self.settings.shape.is_none()) {
            return Err(layers.invalid("a `shape` too").with_hint("add `\"shape\": \"array\"` or `\"volume\"`"));
        }
        if let Some(compression) = root.get("compression") {
            self.settings.compress = compression.choice(&[("none", false), ("gpu", true)])?;
        }
        self.settings.lods = root.get("lods").map_or(Ok(0), |lods| lods.within(0..=8))?;
        self.settings.envelope = root.get("envelope").map_or(Ok(0.0), |envelope| envelope.within(0.0..=1e6))?;
        Ok(())
    }

    /// Writes a sidecar with its id, or adds that to one that a person wrote, which otherwise stays as it is.
    fn write_id(&self) -> Result<()> {
        let (sidecar, shown) = (self.sidecar(), self.shown.clone() + SIDECAR);
        if !sidecar.exists() {
            return files::replace(&sidecar, format!("{:#}\n", json!({ "format": 1, "id": self.id })).as_bytes());
        }
        let mut text = files::text(&files::read(&sidecar, &shown)?).0.into_owned();
        let root = Node::parse(text.as_bytes(), &shown, "sidecar")?;
        let comma = if root.members()?.is_empty() { "" } else { "," };
        let place = root.place();
        let line: usize = text.split_inclusive('\n').take(place.line as usize - 1).map(str::len).sum();
        let through_brace: usize = text[line..].chars().take(place.column as usize).map(char::len_utf8).sum();
        text.insert_str(line + through_brace, &format!(" \"id\": \"{}\"{comma}", self.id));
        files::replace(&sidecar, text.as_bytes())
    }

    fn with_sidecar(mut self) -> Self {
        self.fault = self.read_sidecar().err();
        self
    }
}

/// A string in `oriel.toml`. Saying what is wrong with that file is the command's job.
pub fn setting(project: &Path, key: &str) -> Option<String> {
    let bytes = files::read(&project.join("oriel.toml"), "").ok()?;
    Some(files::text(&bytes).0.parse::<toml::Table>().ok()?.get(key)?.as_str()?.into())
}

/// An id that follows from `name` and that `taken` does not claim.
fn new_id(name: &str, mut taken: impl FnMut(Guid) -> bool) -> Guid {
    let mut id = Guid::NONE.derive("source").derive(name);
    while taken(id) {
        id = id.derive("again");
    }
    id
}

impl Sources {
    /// Every source under a project's `assets/`, and its game, in the order of their paths. A new one has no id.
    pub fn scan(project: &Path) -> Result<Self> {
        let project = files::tidy(project);
        let root = project.join("assets");
        let mut found = Vec::new();
        if root.exists() {
            walk(&root, &mut Vec::new(), &mut found)?;
        }
        let cookers = Cookers::of_project(&project)?;
        let sources = found.into_par_iter().filter_map(|file| {
            let (path, (importer, cooker)) = (files::relative(&root, &file), cookers.choose(&file).ok()?);
            let (shown, root, project) = (format!("assets/{path}"), root.clone(), Some(project.clone()));
            let (id, settings, fault) = (Guid::NONE, Settings { cooker, ..Settings::default() }, None);
            Some(SourceFile { path, shown, file, root, project, importer, id, settings, fault }.with_sidecar())
        });
        let mut list: Vec<_> = sources.collect();
        list.extend(SourceFile::game(&project));
        list.sort_by(|a, b| a.path.cmp(&b.path));
        let by_file = list.iter().enumerate().map(|(index, source)| (source.file.clone(), index)).collect();
        Ok(Self { list, by_file, in_project: true, scope: setting(&project, "name").unwrap_or_default() })
    }

    /// Faults each source whose id is a copy of another's.
    pub fn fault_copies(mut self, cache: &Cache) -> Self {
        let mut claims = BTreeMap::<Guid, Vec<&mut SourceFile>>::new();
        self.list.iter_mut().for_each(|source| claims.entry(source.id).or_default().push(source));
        for (id, mut rivals) in claims.into_iter().filter(|(id, rivals)| !id.is_none() && rivals.len() > 1) {
            // The file that had an id last time keeps it, or the one that it was made for. A copy's name is often longer.
            rivals.sort_by_cached_key(|source| {
                let path = source.path.as_str();
                (cache.id_before(path) != Some(id), new_id(path, |_| false) != id, path.len())
            });
            let other = rivals.remove(0).shown.clone();
            for source in rivals {
                let error = Error::from(codes::DuplicateSourceId { id: id.to_string(), other: other.clone() });
                (source.fault, source.id) = (Some(error.in_file(source.shown.clone() + SIDECAR)), Guid::NONE);
            }
        }
        self
    }

    /// Like [`Self::scan`], but faults the copies of an id, and writes the ids that are missing.
    pub fn of_project(project: &Path, cache: &Cache) -> Result<Self> {
        let mut sources = Self::scan(project)?.fault_copies(cache);
        let mut taken: BTreeSet<_> = sources.list.iter().map(|source| source.id).collect();
        for source in sources.list.iter_mut().filter(|source| source.id.is_none() && source.fault.is_none()) {
            // Settings that were saved over a sidecar must not cost its source the id that scenes know it by.
            let before = cache.id_before(&source.path).filter(|id| !id.is_none() && source.sidecar().exists());
            let before = before.filter(|&id| taken.insert(id));
            source.id = before.unwrap_or_else(|| new_id(&source.path, |id| !taken.insert(id)));
            source.fault = source.write_id().err();
        }
        Ok(sources)
    }

    /// Adds a file that is cooked without a project, unless it is there already. Its path is as it was given.
    pub fn add_loose(&mut self, given: &Path) -> Result<usize> {
        let (file, shown) = (files::tidy(given), given.display().to_string());
        if let Some(&index) = self.by_file.get(&file) {
            return Ok(index);
        }
        files::examine(&file, &shown)?;
        let folders = || file.ancestors().skip(1);
        let project = folders().find(|folder| folder.join("oriel.toml").is_file()).map(Path::to_owned);
        let cookers = project.as_deref().map(Cookers::of_project).transpose()?.unwrap_or_default();
        let (importer, cooker) = cookers.choose(&file).map_err(|error| error.in_file(&shown))?;
        let assets = project.as_ref().map(|project| project.join("assets")).filter(|assets| file.starts_with(assets));
        let nearest = || folders().find(|folder| folder.ends_with("assets")).or(file.parent()).map(Path::to_owned);
        let root = assets.or_else(nearest).unwrap_or_default();
        let (path, id, fault) = (shown.clone(), Guid::NONE, None);
        let settings = Settings { cooker, ..Settings::default() };
        let mut source = SourceFile { path, shown, file, root, project, importer, id, settings, fault }.with_sidecar();
        let taken = |id| self.list.iter().any(|other| other.id == id);
        if source.id.is_none() || taken(source.id) {
            source.id = new_id(&files::relative(&source.root, &source.file), taken);
        }
        self.by_file.insert(source.file.clone(), self.list.len());
        self.list.push(source);
        Ok(self.list.len() - 1)
    }
}

/// Lists the files under `folder` that are not hidden. `above` holds its real ancestors, so a link back is skipped.
fn walk(folder: &Path, above: &mut Vec<PathBuf>, found: &mut Vec<PathBuf>) -> Result<()> {
    let real = folder.canonicalize().map_err(files::failure(folder))?;
    if above.iter().any(|ancestor| ancestor.starts_with(&real)) {
        return Ok(());
    }
    above.push(real);
    for entry in fs::read_dir(folder).map_err(files::failure(folder))? {
        let entry = entry.map_err(files::failure(folder))?;
        let name = entry.file_name();
        if name.as_encoded_bytes().starts_with(b".") || name.as_encoded_bytes().ends_with(SIDECAR.as_bytes()) {
            continue;
        }
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_file()) || !path.is_dir() {
            found.push(path);
        } else {
            walk(&path, above, found)?;
        }
    }
    above.pop();
    Ok(())
}
