//! A project's folder, and its `oriel.toml`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use oriel_app::{Launch, Workers};
use oriel_assets::Catalog;
use oriel_core::{
    Error, Map, Result, Value, codes, json,
    schema::{Field, FieldType, Schema},
};
use oriel_input::Bindings;
use oriel_native::{Folder, Job};
use serde::Deserialize;
use toml::Spanned;

use crate::files;

const FILE: &str = "oriel.toml";
const FORMAT: u64 = 1;

/// The longest side of a picture: the size of texture that WebGPU promises.
pub const LARGEST_SIDE: u32 = 8192;

/// A folder with an `oriel.toml`.
#[derive(Clone, Debug)]
pub struct Project {
    /// Its folder, as an absolute path.
    pub root: PathBuf,
    /// What its `oriel.toml` says.
    pub settings: Settings,
}

/// What an `oriel.toml` says, with defaults filled in.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// The title of its window or page.
    pub name: String,
    /// Seconds per tick.
    pub fixed_step: f64,
    /// Width and height in pixels.
    pub viewport: [u32; 2],
    /// The first scene's path under `assets/`; empty for none.
    pub scene: String,
    /// The seed of its random streams.
    pub seed: u64,
    /// Seconds between checkpoints in live play.
    pub checkpoint_seconds: f64,
    /// Whether live play always goes on from its last checkpoint.
    pub resume: bool,
    /// What gets a worker or a thread of its own.
    #[serde(default)]
    pub workers: Workers,
    /// Its `[actions]` and `[axes]`, in one object.
    #[serde(default)]
    pub bindings: Value,
}

impl Project {
    /// The project in this folder.
    pub fn open(folder: &Path) -> Result<Self> {
        let file = folder.join(FILE);
        if !file.exists() {
            return Err(codes::ProjectNotFound { folder: folder.display().to_string() }.into());
        }
        let root = files::canonical(&files::absolute(&folder.join("."))?)?;
        let settings = Settings::parse(&files::read_text(&file)?, &file, &schema(&root))?;
        Ok(Self { root, settings })
    }

    /// The nearest project at or above the current folder.
    pub fn enclosing() -> Result<Self> {
        let here = files::absolute(Path::new("."))?;
        Self::open(&Self::folder_above(&here)?.unwrap_or(here))
    }

    /// The folder of the nearest project at or above `path`.
    pub(crate) fn folder_above(path: &Path) -> Result<Option<PathBuf>> {
        Ok(files::canonical(path)?.ancestors().find(|folder| folder.join(FILE).exists()).map(PathBuf::from))
    }

    /// Its ignored folder, for caches and sessions.
    pub fn cache(&self) -> PathBuf {
        self.root.join(".oriel")
    }

    /// The folder of its catalog and packs.
    pub fn cooked(&self) -> PathBuf {
        self.cache().join("cooked")
    }

    /// A run of its game with its own settings.
    pub fn job(&self) -> Job {
        let Settings { name, fixed_step, viewport, scene, seed, checkpoint_seconds, resume, workers, bindings, .. } =
            self.settings.clone();
        let scene = Some(scene).filter(|scene| !scene.is_empty());
        let launch = Launch {
            title: name,
            seed,
            fixed_step,
            viewport,
            scene,
            checkpoint_seconds,
            resume,
            workers,
            bindings,
            room: crate::game::sources::digest(&self.root).map_or(Value::Null, |code| json!({ "code": code })),
            ..Launch::default()
        };
        Job { launch, cooked: self.cooked(), storage: Some(self.cache().join("storage")), ..Job::default() }
    }

    /// What was last cooked.
    pub fn catalog(&self) -> Result<Catalog> {
        pollster::block_on(Catalog::read(&Folder(self.cooked())))
    }

    /// Fails unless the first scene that its settings name was cooked.
    pub fn check_scene(&self) -> Result<()> {
        if !self.settings.scene.is_empty() {
            self.catalog()?
                .find(&self.settings.scene)
                .map_err(|error| error.in_file(self.root.join(FILE).display()))?;
        }
        Ok(())
    }
}

/// The keys of the `oriel.toml` in `root`, with their ranges and defaults.
fn schema(root: &Path) -> Schema {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let scene = Some("main.scene.json").filter(|scene| root.join("assets").join(scene).exists());
    let viewport = Field::new("viewport", FieldType::Array(Box::new(FieldType::U32), 2));
    Schema::new(FILE)
        .with_field(Field::new("format", FieldType::U64).with_range(Some(1.0), None))
        .with_field(Field::new("name", FieldType::String).with_default(name))
        .with_field(
            Field::new("fixedStep", FieldType::F64).with_range(Some(0.0001), Some(1.0)).with_default(1.0 / 60.0),
        )
        .with_field(viewport.with_range(Some(1.0), Some(LARGEST_SIDE.into())).with_default(json!([1280, 720])))
        .with_field(Field::new("scene", FieldType::String).with_default(scene.unwrap_or_default()))
        .with_field(Field::new("seed", FieldType::U64))
        .with_field(Field::new("checkpointSeconds", FieldType::F64).with_range(Some(0.0), None).with_default(5.0))
        .with_field(Field::new("resume", FieldType::Bool))
}

/// Changes the wishes that are written as `render=false`.
pub fn wish_workers(workers: Workers, wishes: &[String]) -> Result<Workers> {
    let wishes = wishes.iter().map(|text| text.split_once('=').unwrap_or((text, "true")));
    let table = wishes.map(|(name, wish)| (name.trim(), wish.parse().unwrap_or_else(|_| Value::from(wish.trim()))));
    read_workers(workers, &table.collect())
}

/// Changes the wishes that a table names, each `true`, `false` or `"auto"`.
fn read_workers(mut workers: Workers, table: &Value) -> Result<Workers> {
    let invalid = |field: &str, wanted: &str, found: &Value| {
        Error::from(codes::InvalidValue { field: field.into(), wanted: wanted.into(), found: found.to_string() })
    };
    let names = ["engine", "render", "kernels"];
    let schema =
        names.iter().fold(Schema::new("workers"), |it, name| it.with_field(Field::new(*name, FieldType::Bool)));
    for (name, wish) in table.as_object().ok_or_else(|| invalid("workers", "a table", table))? {
        let wishes = [&mut workers.engine, &mut workers.render, &mut workers.kernels];
        *wishes[schema.field_index(name)?] = match wish {
            Value::Bool(wish) => Some(*wish),
            _ if wish == "auto" => None,
            _ => return Err(invalid(&format!("workers.{name}"), "true, false or \"auto\"", wish)),
        };
    }
    workers.check().map(|()| workers)
}

impl Settings {
    fn parse(text: &str, file: &Path, schema: &Schema) -> Result<Self> {
        let place = |offset| files::place(file, text, offset);
        let given: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
            let malformed = codes::FileMalformed { format: "TOML".into(), reason: error.message().into() };
            Error::from(malformed).at(&place(error.span().map_or(0, |span| span.start)))
        })?;
        // A later format may have keys that this one lacks, so it is refused before they are.
        let format = given.iter().find(|(key, _)| key.get_ref() == "format");
        if let Some((key, found)) = format.and_then(|(key, value)| Some((key, value.as_u64().filter(|&n| n > FORMAT)?)))
        {
            let too_new = codes::FormatTooNew { format: FILE.into(), found, newest: FORMAT };
            return Err(Error::from(too_new).at(&place(key.span().start)));
        }
        let mut fields: Map<_, _> =
            schema.fields.iter().map(|field| (field.name.clone(), field.default.clone())).collect();
        // These are read apart, but are named where a key is misspelt.
        let tables = ["actions", "axes", "workers", "kinds"].map(|name| Field::new(name, FieldType::Bool));
        let schema = tables.into_iter().fold(schema.clone(), Schema::with_field);
        // Cooking reads and checks `[kinds]` itself.
        for (key, value) in given.iter().filter(|(key, _)| key.get_ref() != "kinds") {
            if let name @ ("actions" | "axes") = key.get_ref().as_str() {
                Bindings::from_json(&json!({ name: value })).map_err(|error| error.at(&place(key.span().start)))?;
                fields.entry("bindings").or_insert(Value::Null)[name] = value.clone();
                continue;
            }
            let value = match key.get_ref().as_str() {
                "workers" => read_workers(Workers::default(), value).map(|workers| json!(workers)),
                name => schema.check(name, value, &mut ()),
            };
            let value = value.map_err(|error| error.at(&place(key.span().start)))?;
            fields.insert(key.get_ref().clone(), value);
        }
        if format.is_none() {
            let missing = codes::FileMalformed { format: FILE.into(), reason: "it has no `format`".into() };
            return Err(Error::from(missing).with_hint(format!("begin it with `format = {FORMAT}`")).at(&place(0)));
        }
        Ok(serde_json::from_value(fields.into()).expect("the schema gives each field its type"))
    }
}
