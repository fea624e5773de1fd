//! Finds and reads what an import names.
//!
//! Invariant: every file that an answer depended on, there or not, is in [`Files::inputs`].

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Component, Path, PathBuf},
};

use oriel_assets::Digest;
use oriel_core::{Error, Result, codes, file_error};
use oxc_resolver::{ResolveContext, ResolveOptions, Resolver, SideEffects};

use crate::{
    embedded::{self, ENGINE_SOURCES},
    source::{MOST_BYTES, at_most},
};

const ENDINGS: [&str; 6] = [".ts", ".mts", ".mjs", ".js", ".json", ".cjs"];

/// Where a module comes from. Two that are equal are one module.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A path with no links in it.
    File(PathBuf),
    /// A row of [`ENGINE_SOURCES`].
    Engine(usize),
    Text {
        name: String,
        source: String,
    },
}

pub struct Files {
    root: PathBuf,
    resolver: Resolver,
    pub inputs: BTreeMap<PathBuf, Option<Digest>>,
    /// The modules of packages that say `"sideEffects": false`.
    pub pure: BTreeSet<Origin>,
}

impl Files {
    pub fn new(root: &Path) -> Self {
        let list = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        let resolver = Resolver::new(ResolveOptions {
            // Never `node`: a game has none of its modules, on any host.
            condition_names: list(&["import", "module", "browser", "production"]),
            main_fields: list(&["module", "main"]),
            extensions: list(&ENDINGS),
            extension_alias: vec![(".js".into(), list(&[".ts", ".js"])), (".mjs".into(), list(&[".mts", ".mjs"]))],
            node_path: false,
            ..ResolveOptions::default()
        });
        Self {
            root: root.canonicalize().unwrap_or_else(|_| root.into()),
            resolver,
            inputs: BTreeMap::new(),
            pure: BTreeSet::new(),
        }
    }

    pub fn origin_of(&self, path: &Path) -> Result<Origin> {
        let real = self.root.join(path).canonicalize();
        real.map(Origin::File).map_err(|error| file_error(path.display(), &error))
    }

    /// A module's name in errors and stacks, and its source.
    pub fn read<'a>(&mut self, origin: &'a Origin) -> Result<(String, Cow<'a, str>)> {
        let path = match origin {
            Origin::File(path) => path,
            Origin::Text { name, source } => return Ok((name.clone(), source.into())),
            Origin::Engine(row) => {
                let (path, source) = ENGINE_SOURCES[*row];
                return Ok((format!("{}{path}", embedded::PREFIX), source.into()));
            }
        };
        let name = self.name_of(path);
        // A pipe or a device might never end.
        let facts = fs::metadata(path).map_err(|error| file_error(&name, &error))?;
        if !facts.is_file() {
            return Err(file_error(&name, &io::Error::other("it is not an ordinary file")));
        }
        at_most(&name, "bytes in a module", facts.len(), MOST_BYTES)?;
        let bytes = fs::read(path).map_err(|error| file_error(&name, &error))?;
        self.inputs.insert(path.clone(), Some(Digest::of(&bytes)));
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Ok((name, text.into_owned().into()))
    }

    /// The module that `from` means by `specifier`.
    pub fn resolve(&mut self, from: &Origin, specifier: &str) -> Result<Origin> {
        let missing = |reason: String| Error::from(codes::ModuleNotFound { module: specifier.into(), reason });
        let of_engine = |row: Option<usize>| {
            row.map(Origin::Engine).ok_or_else(|| {
                missing("the engine has no such module".into()).with_hint("use `oriel`, `oriel/pack` or `oriel/test`")
            })
        };
        let file = match from {
            _ if embedded::is_named_by(specifier) => return of_engine(embedded::by_name(specifier)),
            Origin::Engine(row) => return of_engine(embedded::beside(*row, specifier)),
            Origin::File(path) => path.clone(),
            Origin::Text { name, .. } => self.root.join(name),
        };
        let folder = file.parent().unwrap_or(&self.root);
        let is_path = specifier.starts_with(['.', '/']);
        let is_own = folder.starts_with(&self.root) && !self.name_of(folder).contains("node_modules");
        if is_path && is_own && !tidy(&folder.join(specifier)).starts_with(&self.root) {
            return Err(codes::ReferenceOutside { reference: specifier.into() }.into());
        }

        let mut context = ResolveContext::default();
        let found = self.resolver.resolve_with_context(folder, specifier, None, &mut context);
        for path in context.file_dependencies.into_iter().chain(context.missing_dependencies) {
            self.inputs.entry(path).or_insert_with_key(|path| digest_of(path));
        }
        match found {
            Ok(found) if ENDINGS.iter().any(|ending| found.path().to_string_lossy().ends_with(ending)) => {
                let is_pure =
                    found.package_json().is_some_and(|it| matches!(it.side_effects(), Some(SideEffects::Bool(false))));
                let origin = Origin::File(found.into_path_buf());
                self.pure.extend(is_pure.then(|| origin.clone()));
                Ok(origin)
            }
            Ok(_) => Err(missing("it is not TypeScript, JavaScript or JSON".into())
                .with_hint("put the file under `assets/`, and load it as an asset")),
            Err(error) if specifier.starts_with("node:") => {
                Err(missing(error.to_string()).with_hint("do without it: a game has none of Node's modules"))
            }
            Err(error) => {
                let neighbours = if is_path { neighbours(folder, specifier) } else { vec!["oriel".into()] };
                Err(missing(error.to_string()).with_nearest(specifier, neighbours.iter().map(String::as_str)))
            }
        }
    }

    /// Its path from the root, so that a script is the same wherever its project lies.
    pub fn name_of(&self, path: &Path) -> String {
        let shared = self.root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
        let up = self.root.components().skip(shared).map(|_| Cow::from(".."));
        up.chain(path.iter().skip(shared).map(|part| part.to_string_lossy())).collect::<Vec<_>>().join("/")
    }
}

/// The digest of a file that a module may be, as [`Files::inputs`] holds it. None for anything else.
fn digest_of(path: &Path) -> Option<Digest> {
    fs::metadata(path).ok().filter(|facts| facts.is_file() && facts.len() <= MOST_BYTES)?;
    fs::read(path).ok().map(|bytes| Digest::of(&bytes))
}

/// The specifiers of the files beside the one that was meant.
fn neighbours(folder: &Path, specifier: &str) -> Vec<String> {
    let (above, _) = specifier.rsplit_once('/').unwrap_or((".", ""));
    let entries = fs::read_dir(folder.join(above)).into_iter().flatten().flatten();
    entries.map(|entry| format!("{above}/{}", entry.file_name().to_string_lossy())).collect()
}

fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        match part {
            Component::ParentDir => drop(tidy.pop()),
            _ => tidy.push(part),
        }
        tidy
    })
}
