//! A game's own kinds, each with the cooker that `oriel.toml` names for it.
//!
//! Invariant: a cooker is part of the settings of its sources, with the content of its files, so an edit to it cooks
//! them again. What it gives is stored as it is.

mod command;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use oriel_assets::Digest;
use oriel_core::{Error, Place, Result, at_most, codes, json};
use oriel_pack::Product;
use oriel_script::Limits;
use serde::{Deserialize, Serialize, Serializer};
use toml::Spanned;

use super::{Import, Importer, Run, has_ending, malformed, script};
use crate::files;

const FILE: &str = "oriel.toml";
/// How many bytes a cooker may give.
const MOST_BYTES: u64 = 256 << 20;
const SCRIPT_MEMORY: usize = 512 << 20;
/// The engine's kinds, and those that it will have.
const RESERVED: &str = "animation-clip animation-graph audio equirect font ies-profile material material-layers mesh \
    pack particle-effect render-pipeline sampler scene script skeleton skin texture tilemap tileset video";

static IMPORTER: Importer = Importer::new(&[], Run::Alone(import));

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    kinds: BTreeMap<Spanned<String>, Declared>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Declared {
    endings: Vec<String>,
    /// A module whose default export is a `cooker` of `oriel/pack`.
    script: Option<String>,
    /// A program and its arguments.
    #[serde(default)]
    command: Vec<String>,
    /// Other files that the cooker is made of.
    #[serde(default)]
    inputs: Vec<String>,
    seconds: Option<f64>,
}

/// How one of the game's kinds is cooked.
pub struct Cooker {
    kind: String,
    declared: Declared,
    project: PathBuf,
    place: Place,
    /// The digest of its files, worked out when it first has a source.
    content: OnceLock<Result<Digest>>,
}

/// The cookers of a project.
#[derive(Default)]
pub struct Cookers(Vec<Arc<Cooker>>);

impl Cookers {
    pub fn of_project(project: &Path) -> Result<Self> {
        let file = project.join(FILE);
        let bytes = if file.exists() { files::read(&file, FILE)? } else { Vec::new() };
        let text = files::text(&bytes).0;
        let place = |offset| oriel_assets::written::Cursor::new(&text, FILE).node(offset, "".into()).place();
        let manifest: Manifest = toml::from_str(&text).map_err(|error| {
            malformed("TOML", error.message()).at(&place(error.span().map_or(0, |span| span.start)))
        })?;
        let mut cookers = Vec::new();
        for (kind, declared) in manifest.kinds {
            let (place, project, content) = (place(kind.span().start), project.into(), OnceLock::new());
            let cooker = Cooker { kind: kind.into_inner(), declared, project, place, content };
            cooker.check(&cookers).map_err(|error| error.at(&cooker.place))?;
            cookers.push(Arc::new(cooker));
        }
        Ok(Self(cookers))
    }

    /// What imports a file. The game's longest ending comes first, so a new format of the engine's breaks nothing.
    pub fn choose(&self, file: &Path) -> Result<(&'static Importer, Option<Arc<Cooker>>)> {
        let endings = self.0.iter().flat_map(|cooker| cooker.declared.endings.iter().map(move |end| (end, cooker)));
        match endings.filter(|(end, _)| has_ending(file, end)).max_by_key(|(end, _)| end.len()) {
            Some((_, cooker)) => Ok((&IMPORTER, Some(cooker.clone()))),
            None => Ok((Importer::of(file)?, None)),
        }
    }
}

impl Cooker {
    fn check(&self, earlier: &[Arc<Self>]) -> Result<()> {
        let (kind, Declared { endings, script, command, seconds, .. }) = (&self.kind, &self.declared);
        let plain = kind.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
        let others = || earlier.iter().flat_map(|other| &other.declared.endings);
        let free =
            |end: &String| end.len() > 1 && end.starts_with('.') && !others().any(|it| it.eq_ignore_ascii_case(end));
        let (field, wanted, found) = if kind.is_empty() || !plain || RESERVED.split(' ').any(|name| name == kind) {
            ("", "a name in kebab-case that is not one of the engine's kinds", json!(kind))
        } else if endings.is_empty() || !endings.iter().all(free) {
            (".endings", "endings such as \".level\" that no other kind has", json!(endings))
        } else if command.is_empty() == script.is_none() {
            ("", "either a `script` or a `command`", json!(if script.is_some() { "both" } else { "neither" }))
        } else if !(0.001..=3600.0).contains(&self.seconds()) {
            (".seconds", "a number from 0.001 to 3600", json!(seconds))
        } else {
            return Ok(());
        };
        Err(codes::InvalidValue {
            field: format!("kinds.{kind}{field}"),
            wanted: wanted.into(),
            found: found.to_string(),
        }
        .into())
    }

    fn seconds(&self) -> f64 {
        self.declared.seconds.unwrap_or(60.0)
    }

    fn content(&self) -> &Result<Digest> {
        self.content.get_or_init(|| {
            let Declared { command, inputs, .. } = &self.declared;
            let named = command.iter().filter(|word| self.project.join(word).is_file());
            let digests = named.chain(inputs).map(|name| Ok(Digest::of(&files::read(&self.project.join(name), name)?)));
            Ok(Digest::of(json!(digests.collect::<Result<Vec<_>>>()?).to_string().as_bytes()))
        })
    }
}

impl Serialize for Cooker {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.kind, &self.declared, self.content().as_ref().ok()).serialize(serializer)
    }
}

fn import(import: &mut Import, source: &[u8]) -> Result<()> {
    let cooker = import.source.settings.cooker.clone().expect("this importer is chosen with a cooker");
    cooker.content().as_ref().map_err(Error::clone)?;
    let bytes = match &cooker.declared.script {
        Some(file) => {
            // Linking records the script's modules among the source's inputs.
            let script = script::link(import, &cooker.project.join(file))?;
            let limits = Limits { seconds: cooker.seconds(), bytes: SCRIPT_MEMORY };
            let (text, bytes) = oriel_script::run(&script, &import.source.path, source, limits).map_err(|error| {
                error.clone().with_expected(format!("{}, when cooking `{}`", error.expected, import.source.shown))
            })?;
            if bytes.is_empty() { text.into() } else { bytes }
        }
        None => command::run(import, &cooker, source)?,
    };
    at_most("bytes from a cooker", bytes.len(), MOST_BYTES)?;
    let (key, dependencies, facts, relations) = Default::default();
    import.products.push(Product { key, kind: cooker.kind.clone(), bytes, dependencies, facts, relations });
    Ok(())
}
