//! The importers, a module each, and what they share.
//!
//! Invariant: an importer reads other files only through [`Import::read`], which records them for the cache and keeps
//! them inside the project, or through [`script::link`]. It adds its main asset last.

mod atlas;
mod compress;
pub mod cooker;
mod fbx;
mod feature;
mod font;
mod gltf;
mod graph;
mod ies;
mod image;
mod keys;
mod ktx2;
mod lut;
mod material;
mod media;
mod model;
mod navigation;
pub mod pack;
pub mod particles;
mod pipeline;
mod scene;
pub mod script;
mod tiled;
mod tilemap;
mod video;

pub use self::{
    fbx::library::{library_names, map_name},
    gltf::open_container,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    io::Read,
    path::Path,
};

use oriel_assets::{Cooked, Digest, FeatureProgram, Material, Scene};
use oriel_core::{Asset, Code, Error, Guid, Handle, Place, Result, Value, at_most, codes};
use oriel_pack::Product;

use crate::{files, link::Linker, references::locate, source::SourceFile};

/// How many bytes of geometry and texels one source may unpack to.
const MOST_UNPACKED: u64 = 4 << 30;

/// Reads one format.
pub struct Importer {
    /// How its files' names end, in lower case.
    endings: &'static [&'static str],
    /// What its sidecars may say, besides `id`.
    pub settings: &'static [&'static str],
    pub run: Run,
}

#[derive(Clone, Copy)]
pub enum Run {
    /// Needs no other asset.
    Alone(fn(&mut Import, &[u8]) -> Result<()>),
    /// Names other assets, and makes one of this kind.
    Linked(&'static str, fn(&mut Import, &[u8], &mut Linker) -> Result<()>),
}

const IMAGE: &[&str] = &["colorSpace", "shape", "layers", "compression"];
const MODEL: &[&str] = &["compression", "lods", "envelope"];
const TEXTURED: &[&str] = &["compression"];

const IMPORTERS: &[Importer] = &[
    Importer::new(&[".scene.json"], Run::Linked(Scene::KIND, scene::import)),
    Importer::new(&[".material.json"], Run::Linked(Material::KIND, material::import)),
    Importer::new(&[".animation.json"], Run::Linked(oriel_assets::AnimationGraph::KIND, graph::import)),
    Importer::new(&[".atlas.json"], Run::Linked(oriel_assets::Atlas::KIND, atlas::import)),
    Importer::new(&[".tilemap.json"], Run::Linked(Scene::KIND, tilemap::import)),
    Importer::new(&[".feature.json"], Run::Linked(FeatureProgram::KIND, feature::import)),
    Importer::new(&[".particles.json"], Run::Linked(FeatureProgram::KIND, particles::import)),
    Importer::new(&[".sampler.json"], Run::Alone(material::import_sampler)),
    Importer::new(&[".pipeline.json"], Run::Alone(pipeline::import)),
    Importer::new(&[".cube"], Run::Alone(lut::import)),
    Importer::new(&[".gltf", ".glb"], Run::Alone(gltf::import)).with_settings(MODEL),
    Importer::new(&[".png", ".jpg", ".jpeg", ".webp", ".ktx2"], Run::Alone(image::import_texture)).with_settings(IMAGE),
    Importer::new(&[".hdr", ".exr"], Run::Alone(image::import_radiance)).with_settings(IMAGE),
    Importer::new(&[".fbx"], Run::Alone(fbx::import_fbx)).with_settings(MODEL),
    Importer::new(&[".obj"], Run::Alone(fbx::import_obj)).with_settings(MODEL),
    Importer::new(&[".ttf", ".otf"], Run::Alone(font::import)),
    Importer::new(&[".wav", ".ogg", ".mp3", ".flac"], Run::Alone(media::import_audio)),
    Importer::new(&[".mp4", ".webm"], Run::Alone(video::import)),
    Importer::new(&[".ies"], Run::Alone(ies::import)),
    Importer::new(&[".tmx", ".tmj", ".tsx", ".tsj"], Run::Alone(tiled::import)).with_settings(TEXTURED),
    pack::IMPORTER,
    script::IMPORTER,
];

impl Importer {
    const fn new(endings: &'static [&'static str], run: Run) -> Self {
        Self { endings, settings: &[], run }
    }

    const fn with_settings(self, settings: &'static [&'static str]) -> Self {
        Self { settings, ..self }
    }

    pub fn of(file: &Path) -> Result<&'static Self> {
        // Tiled also saves as plain `.json`.
        let plain = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let by_name = |file: &Path| IMPORTERS.iter().find(|importer| importer.takes(file));
        let saved_by_tiled = || plain && files::read(file, "").is_ok_and(|bytes| tiled::is_json(&bytes));
        by_name(file).or_else(|| by_name(Path::new("map.tmj")).filter(|_| saved_by_tiled())).ok_or_else(|| {
            let endings = IMPORTERS.iter().flat_map(|importer| importer.endings).map(|&ending| ending.into()).collect();
            codes::UnknownFormat { endings }.into()
        })
    }

    /// Whether a file's name has one of its endings.
    pub fn takes(&self, file: &Path) -> bool {
        self.endings.iter().any(|end| has_ending(file, end))
    }

    pub fn is_scene(&self) -> bool {
        matches!(self.run, Run::Linked(Scene::KIND, _))
    }
}

/// Whether a file's name ends so, in any case.
pub fn has_ending(file: &Path, end: &str) -> bool {
    let name = file.as_os_str().as_encoded_bytes();
    name[name.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes())
}

/// The import of one source.
pub struct Import<'a> {
    pub source: &'a SourceFile,
    pub products: Vec<Product>,
    pub inputs: BTreeMap<String, Option<Digest>>,
    pub modules: Option<script::Modules>,
    pub warnings: Vec<Error>,
    keys: BTreeSet<String>,
    unpacked: u64,
}

impl<'a> Import<'a> {
    pub fn new(source: &'a SourceFile) -> Self {
        let (products, inputs, warnings, keys, unpacked) = Default::default();
        Self { source, products, inputs, modules: None, warnings, keys, unpacked }
    }

    fn handle<T>(&self, key: &str) -> Handle<T> {
        Handle::new(self.source.guid(key))
    }

    fn has(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    /// Adds an asset, which is the main one if `key` is empty. `facts` is an object.
    fn add<T: Cooked>(&mut self, key: &str, asset: &T, facts: Value) -> Result<Handle<T>> {
        asset.check().map_err(|reason| malformed(T::KIND, format!("{key}: {reason}").trim_start_matches(": ")))?;
        assert!(self.keys.insert(key.into()), "the key `{key}` is used twice");
        self.products.push(Product::new(key, asset, facts));
        Ok(self.handle(key))
    }

    /// Says what some assets are to the one added last.
    fn relate(&mut self, relation: &str, guids: Vec<Guid>) {
        self.products.last_mut().expect("an asset was added").relate(relation, guids);
    }

    fn warn(&mut self, warning: impl Into<Error>) {
        let warning = warning.into().in_file(&self.source.shown);
        if self.warnings.len() < 100 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Accounts for memory before it is taken.
    fn spend(&mut self, bytes: u64) -> Result<()> {
        self.unpacked = self.unpacked.saturating_add(bytes);
        at_most("bytes unpacked from one source", self.unpacked, MOST_UNPACKED)
    }

    /// The bytes of a file that the source names. None if it is missing.
    fn read(&mut self, reference: &str) -> Result<Option<Vec<u8>>> {
        let bytes = locate(self.source, reference)?.map(|file| files::read(&file, reference)).transpose()?;
        self.spend(bytes.as_ref().map_or(0, Vec::len) as u64)?;
        self.inputs.insert(reference.into(), bytes.as_deref().map(Digest::of));
        Ok(bytes)
    }

    /// Whether a file that the source names is there. One that is not is recorded, so that its arrival is noticed.
    fn finds(&mut self, reference: &str) -> bool {
        let found = locate(self.source, reference);
        if matches!(found, Ok(None)) {
            self.inputs.insert(reference.into(), None);
        }
        matches!(found, Ok(Some(_)))
    }

    /// The first of `references` that is there, for a file that the source can do without. Otherwise a warning.
    fn read_optional(&mut self, references: &[&str], place: Option<Place>) -> Result<Option<Vec<u8>>> {
        let mut warning = None;
        for reference in references {
            match self.read(reference) {
                Ok(None) => warning.get_or_insert(missing(reference)),
                Err(error) if error.code == Code::ReferenceOutside => warning.get_or_insert(error),
                found => return found,
            };
        }
        if let Some(warning) = warning {
            self.warn(if let Some(place) = place { warning.at(&place) } else { warning });
        }
        Ok(None)
    }
}

fn malformed(format: &str, reason: impl Display) -> Error {
    codes::FileMalformed { format: format.into(), reason: reason.to_string() }.into()
}

/// Like `Node::invalid`, for a list whose numbers are at fault and not its length.
fn invalid_numbers(node: &crate::Node, wanted: &str) -> Error {
    let found = node.to_value().to_string().chars().take(80).collect();
    node.blame(codes::InvalidValue { field: node.key().into(), wanted: wanted.into(), found })
}

fn unsupported(format: &str, feature: impl Display) -> Error {
    codes::FeatureUnsupported { format: format.into(), feature: feature.to_string() }.into()
}

fn missing(reference: &str) -> Error {
    codes::ReferenceMissing { reference: reference.into() }.into()
}

/// Undoes `zlib`, `gzip` or `zstd`. It stops one byte past `expected`, so a bomb takes no more memory than that.
fn inflate(method: &str, bytes: &[u8], expected: usize) -> Result<Vec<u8>> {
    let reader: Box<dyn Read> = match method {
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(bytes)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(bytes)),
        "zstd" => Box::new(ruzstd::StreamingDecoder::new(bytes).map_err(|error| malformed(method, error))?),
        _ => return Err(unsupported("compression", method)),
    };
    let mut plain = Vec::new();
    reader.take(expected as u64 + 1).read_to_end(&mut plain).map_err(|error| malformed(method, error))?;
    Ok(plain)
}

/// Decodes base64, with or without its padding, and broken into lines or not.
fn base64(text: &[u8]) -> Result<Vec<u8>> {
    let digits: Vec<_> = text.iter().copied().filter(|&byte| byte != b'=' && !byte.is_ascii_whitespace()).collect();
    data_encoding::BASE64_NOPAD.decode(&digits).map_err(|error| malformed("base64", error))
}
