//! A build's list of its files and their sizes, and the compressed copies that those sizes come from.

use std::collections::BTreeMap;

use brotli::enc::BrotliEncoderParams;
use oriel_assets::Digest;
use oriel_core::{Error, Result, codes};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{files::Tree, game::Build};

const FORMAT: u64 = 1;
/// Brotli's best takes seconds for each megabyte, so a file that is larger than this gets less.
const LARGE: usize = 8 << 20;

/// What a file is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    /// The engine and the game, scripts included.
    Code,
    /// The catalog, and the other packs.
    Content,
    /// The files of a site that are not named by their contents.
    Page,
    Licenses,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Size {
    pub bytes: u64,
    /// What is sent by a host that uses the `.br` files. A native build has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub brotli: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub part: Part,
    #[serde(flatten)]
    pub size: Size,
    pub digest: Digest,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    format: u64,
    /// The version of Oriel that made it.
    engine: String,
    pub web: bool,
    pub optimised: bool,
    /// The page to open, or the program to run.
    pub entry: String,
    pub sizes: BTreeMap<Part, Size>,
    /// Every file but this one and the compressed copies.
    pub files: BTreeMap<String, Listed>,
}

impl Report {
    pub const FILE: &str = "build.json";

    /// Lists some files, and gives them back with their compressed copies and the report's own.
    pub fn of(parts: Vec<(String, Vec<u8>, Part)>, entry: String, build: Build) -> Result<(Self, Tree)> {
        let smaller = |(_, bytes, _): &(_, Vec<u8>, _)| build.web.then(|| compressed(bytes, build.release)).flatten();
        let copies: Vec<_> = parts.par_iter().map(smaller).collect();
        let (engine, Build { web, release: optimised }) = (env!("CARGO_PKG_VERSION").into(), build);
        let (sizes, files) = Default::default();
        let mut report = Self { format: FORMAT, engine, web, optimised, entry, sizes, files };
        let mut tree = Tree::new();
        let mut add = |path: String, bytes| match tree.insert(path.clone(), bytes) {
            None => Ok(()),
            Some(_) => Err(codes::PageFileClash { file: format!("page/{path}"), address: path }),
        };
        for ((path, bytes, part), copy) in parts.into_iter().zip(copies) {
            let brotli = web.then_some(copy.as_ref().unwrap_or(&bytes).len() as u64);
            let size = Size { bytes: bytes.len() as u64, brotli };
            let sum = report.sizes.entry(part).or_default();
            *sum = Size { bytes: sum.bytes + size.bytes, brotli: brotli.map(|own| own + sum.brotli.unwrap_or(0)) };
            report.files.insert(path.clone(), Listed { part, size, digest: Digest::of(&bytes) });
            copy.map_or(Ok(()), |copy| add(format!("{path}.br"), copy))?;
            add(path, bytes)?;
        }
        add(Self::FILE.into(), serde_json::to_vec_pretty(&report).expect("it is plain data"))?;
        Ok((report, tree))
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let malformed = |error: serde_json::Error| {
            Error::from(codes::FileMalformed { format: Self::FILE.into(), reason: error.to_string() })
        };
        match serde_json::from_slice::<Version>(bytes).map_err(malformed)?.format {
            found if found > FORMAT => {
                Err(codes::FormatTooNew { format: Self::FILE.into(), found, newest: FORMAT }.into())
            }
            _ => serde_json::from_slice(bytes).map_err(malformed),
        }
    }

    /// The path of every file that the build may have.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.files.keys().flat_map(|path| [path.clone(), format!("{path}.br")]).chain([Self::FILE.into()])
    }
}

/// None unless it saves a twentieth, which it does not for pictures and sounds.
fn compressed(bytes: &[u8], thorough: bool) -> Option<Vec<u8>> {
    let quality = match (thorough, bytes.len() > LARGE) {
        (false, _) => 1,
        (true, true) => 7,
        (true, false) => 11,
    };
    let (settings, mut copy) = (BrotliEncoderParams { quality, size_hint: bytes.len(), ..Default::default() }, vec![]);
    brotli::BrotliCompress(&mut &*bytes, &mut copy, &settings).expect("memory takes any write");
    (copy.len() < bytes.len() - bytes.len() / 20).then_some(copy)
}
