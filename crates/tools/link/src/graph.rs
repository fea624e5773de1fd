//! The modules of one script, and what their imports mean.
//!
//! Invariant: modules are in the order that they run, so the realm is first, the rest of the engine follows, and
//! the entry is last.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use oriel_core::{Error, Result, codes};

use crate::{
    embedded,
    module::{Export, Import, Module},
    resolve::{Files, Origin},
    source::at_most,
};

pub const MOST_MODULES: u64 = 10_000;

pub struct Graph {
    pub modules: Vec<Arc<Module>>,
    /// The modules that may be left out, unless one of their variables is used.
    pub optional: BTreeSet<usize>,
    /// For each module, the module of each of its requests.
    requested: Vec<Vec<usize>>,
}

/// A variable of the shared scope.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    /// A module, and a slot that it declares.
    Slot(usize, usize),
    Namespace(usize),
}

/// What an exported name turns out to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Found {
    Value(Binding),
    Type,
    Nothing,
    /// Two `export *` give different values.
    Ambiguous,
}

struct Loader<'a> {
    files: &'a mut Files,
    compiled: &'a mut usize,
    /// Modules are numbered as they are met.
    numbers: BTreeMap<Origin, usize>,
    met: Vec<Arc<Module>>,
    /// Each module's number and those of its requests, once all of those are loaded.
    finished: Vec<(usize, Vec<usize>)>,
}

impl Loader<'_> {
    fn load(&mut self, origin: Origin) -> Result<usize> {
        if let Some(&number) = self.numbers.get(&origin) {
            return Ok(number);
        }
        let (name, source) = self.files.read(&origin)?;
        let number = self.met.len();
        at_most(&name, "modules in a script", number as u64 + 1, MOST_MODULES)?;
        let module = Module::of(&name, &source, self.compiled)?;
        self.numbers.insert(origin.clone(), number);
        self.met.push(module.clone());
        let mut requested = Vec::new();
        for request in &module.requests {
            let found = self.files.resolve(&origin, &request.specifier).and_then(|found| self.load(found));
            let other = found.map_err(|error| error.at(&request.place))?;
            if self.met[other].is_commonjs {
                let (module, found) = (request.specifier.clone(), self.met[other].name.clone());
                return Err(Error::from(codes::ModuleNotEsm { module, found }).at(&request.place));
            }
            requested.push(other);
        }
        self.finished.push((number, requested));
        Ok(number)
    }
}

impl Graph {
    pub fn load(files: &mut Files, entry: Origin, compiled: &mut usize) -> Result<Self> {
        let mut loader = Loader { files, compiled, numbers: BTreeMap::new(), met: Vec::new(), finished: Vec::new() };
        loader.load(Origin::Engine(embedded::row(embedded::REALM)))?;
        loader.load(entry)?;
        // `oriel` answers the host even for a game that imports only its types. A pack or a test has another host.
        if !loader.met.iter().any(|module| module.is_engine() && !module.name.starts_with("oriel:oriel/")) {
            loader.load(Origin::Engine(embedded::row("oriel:oriel/index.ts")))?;
        }
        let Loader { files, numbers, met, mut finished, .. } = loader;
        finished.sort_by_key(|&(number, _)| !met[number].is_engine());
        let position: BTreeMap<_, _> = finished.iter().enumerate().map(|(at, &(number, _))| (number, at)).collect();
        let pure = files.pure.iter().filter_map(|origin| numbers.get(origin)).filter(|&&number| !met[number].is_own());
        Ok(Self {
            optional: pure.map(|number| position[number]).collect(),
            modules: finished.iter().map(|&(number, _)| met[number].clone()).collect(),
            requested: finished.iter().map(|(_, all)| all.iter().map(|other| position[other]).collect()).collect(),
        })
    }

    pub fn entry(&self) -> usize {
        self.modules.len() - 1
    }

    /// What a slot of a module stands for. None for a type that it only passes on.
    pub fn binding(&self, module: usize, slot: usize) -> Result<Option<Binding>> {
        let own = &self.modules[module].slots[slot];
        own.import.as_ref().map_or(Ok(Some(Binding::Slot(module, slot))), |it| self.import(module, it, own.is_used))
    }

    /// What a module imports, which may be a type unless `is_used`.
    pub fn import(&self, module: usize, import: &Import, is_used: bool) -> Result<Option<Binding>> {
        let found = self.follow(module, import, &mut BTreeSet::new());
        let error = || {
            let specifier = self.modules[module].requests[import.request].specifier.clone();
            let name = import.name.clone().unwrap_or_default();
            Error::from(codes::ExportNotFound { module: specifier, name }).at(&import.place)
        };
        match found {
            Found::Value(binding) => Ok(Some(binding)),
            Found::Type if !is_used => Ok(None),
            Found::Type => Err(error().with_hint("it is a type, so it cannot be used as a value")),
            Found::Ambiguous => Err(error().with_hint("two of its `export *` give this name: export one by name")),
            Found::Nothing => {
                let real = self.exports(self.requested[module][import.request]);
                Err(error().with_nearest(import.name.as_deref().unwrap_or_default(), real.keys().map(String::as_str)))
            }
        }
    }

    /// What a module exports under a name.
    pub fn export(&self, module: usize, name: &str) -> Found {
        self.find(module, name, &mut BTreeSet::new())
    }

    /// The values that a module exports.
    pub fn exports(&self, module: usize) -> BTreeMap<String, Binding> {
        let (mut names, mut seen, mut waiting) = (BTreeSet::new(), BTreeSet::from([module]), vec![module]);
        while let Some(next) = waiting.pop() {
            names.extend(self.modules[next].exports.keys().cloned());
            let starred = self.modules[next].stars.iter().map(|&request| self.requested[next][request]);
            waiting.extend(starred.filter(|&other| seen.insert(other)));
        }
        let value = |name: String| match self.export(module, &name) {
            Found::Value(binding) => Some((name, binding)),
            _ => None,
        };
        names.into_iter().filter_map(value).collect()
    }

    fn follow<'a>(&'a self, module: usize, import: &'a Import, asked: &mut BTreeSet<(usize, &'a str)>) -> Found {
        let other = self.requested[module][import.request];
        import.name.as_ref().map_or(Found::Value(Binding::Namespace(other)), |name| self.find(other, name, asked))
    }

    /// The language's `ResolveExport`. `asked` ends cycles.
    fn find<'a>(&'a self, module: usize, name: &'a str, asked: &mut BTreeSet<(usize, &'a str)>) -> Found {
        if !asked.insert((module, name)) {
            return Found::Nothing;
        }
        let own = &self.modules[module];
        match own.exports.get(name) {
            Some(Export::Type) => Found::Type,
            Some(Export::From(import)) => self.follow(module, import, asked),
            Some(&Export::Slot(slot)) => match &own.slots[slot].import {
                Some(import) => self.follow(module, import, asked),
                None => Found::Value(Binding::Slot(module, slot)),
            },
            None if name == "default" => Found::Nothing,
            None => own.stars.iter().fold(Found::Nothing, |so_far, &request| {
                match (so_far, self.find(self.requested[module][request], name, asked)) {
                    (one, Found::Nothing) | (Found::Nothing, one) | (one, Found::Type) | (Found::Type, one) => one,
                    (one, other) if one == other => one,
                    _ => Found::Ambiguous,
                }
            }),
        }
    }
}
