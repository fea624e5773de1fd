//! A compiled module: its text with a hole for each name that only linking can choose.
//!
//! Invariant: it follows from its own name and source alone, so it is compiled once however its neighbours change.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::{Arc, Mutex},
};

use oriel_assets::Digest;
use oriel_core::{Place, Result};

use crate::{compile, state::Effects};

#[derive(Default)]
pub struct Module {
    pub name: String,
    /// The modules that it names, in the order that they run.
    pub requests: Vec<Request>,
    /// Its top-level variables.
    pub slots: Vec<Slot>,
    pub exports: BTreeMap<String, Export>,
    /// The requests of its `export *`.
    pub stars: Vec<usize>,
    /// The names that it uses and does not declare.
    pub globals: BTreeSet<String>,
    /// The names that it declares below the top level.
    pub inner: BTreeSet<String>,
    pub is_commonjs: bool,
    pub effects: Effects,
    pub code: String,
    pub holes: Vec<Hole>,
    pub pieces: Vec<Piece>,
}

pub struct Request {
    pub specifier: String,
    pub place: Place,
}

pub struct Slot {
    pub name: String,
    /// None if the module declares it.
    pub import: Option<Import>,
    pub is_used: bool,
}

#[derive(Clone)]
pub struct Import {
    pub request: usize,
    /// None for the whole namespace.
    pub name: Option<String>,
    pub place: Place,
}

pub enum Export {
    Slot(usize),
    From(Import),
    /// It was stripped with the types.
    Type,
}

pub enum Hole {
    Slot(usize),
    /// `slot.property`, which is one variable if the slot turns out to be a namespace.
    Member(usize, String),
    /// A statement that gives a function or class its `name` back, if its slot was renamed.
    KeepName(usize),
    /// An export of the engine's realm, which stands for a global or for `**`.
    Realm(&'static str),
}

pub enum Piece {
    Code(Range<usize>),
    Hole(usize),
    /// What follows came from this line and column.
    Mark(u32, u32),
}

impl Module {
    /// Compiles a source, and counts that, unless this process last compiled the same under this name.
    pub fn of(name: &str, source: &str, compiled: &mut usize) -> Result<Arc<Self>> {
        static LATEST: Mutex<BTreeMap<String, (Digest, Arc<Module>)>> = Mutex::new(BTreeMap::new());
        let latest = || LATEST.lock().expect("nothing panics while it is held");
        let digest = Digest::of(source.as_bytes());
        if let Some((_, module)) = latest().get(name).filter(|(known, _)| *known == digest) {
            return Ok(module.clone());
        }
        let module = Arc::new(compile::module(name, source, digest)?);
        latest().insert(name.into(), (digest, module.clone()));
        *compiled += 1;
        Ok(module)
    }

    /// For each hole, whether the code has it. An import that is only read through `ns.name` has no use for its own.
    pub fn printed_holes(&self) -> Vec<bool> {
        let mut printed = vec![false; self.holes.len()];
        for piece in &self.pieces {
            if let Piece::Hole(number) = piece {
                printed[*number] = true;
            }
        }
        printed
    }

    pub fn is_engine(&self) -> bool {
        self.name.starts_with(crate::embedded::PREFIX)
    }

    /// Whether its exports are run as kernels, which the host finds by its name.
    pub fn has_kernels(&self) -> bool {
        self.name.ends_with(".kernel.ts") || self.name.ends_with(".kernel.js")
    }

    /// Whether it is the project's, not the engine's or a package's.
    pub fn is_own(&self) -> bool {
        !self.is_engine() && !self.name.split('/').any(|part| part == "node_modules")
    }
}
