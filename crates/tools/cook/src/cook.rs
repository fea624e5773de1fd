//! One cook: every source is reused or imported, then the results are published.
//!
//! Invariant: a source that names no other asset is cooked on its own, so all of those run side by side. Scenes and
//! materials follow, in order, but one is cooked sooner if another needs more of it than its GUID.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use oriel_assets::{Catalog, Digest};
use oriel_core::{Code, Error, Guid, Result, at_most, codes};
use rayon::prelude::*;

use crate::{
    Report, Schemas,
    cache::{Cache, Receipt},
    files,
    import::{Import, Run, pack},
    link::{Components, Linker, Links},
    publish::publish,
    source::{SourceFile, Sources},
};

const MOST_WAITING: u64 = 32;

/// A source that is cooked.
pub struct Done {
    pub receipt: Receipt,
    /// Why it was imported. None if it was reused.
    pub reason: Option<String>,
}

pub struct Cook<'a> {
    pub sources: Sources,
    pub cache: Cache<'a>,
    pub components: Components<'a>,
    /// By position in `sources`.
    pub results: BTreeMap<usize, Result<Done>>,
    /// The source of each GUID that is known so far.
    pub owners: BTreeMap<Guid, usize>,
    /// Whether a source that is out of date fails, instead of being imported.
    pub only_looking: bool,
    /// Packs whose code has run, by file, until they are cooked.
    pub ran: BTreeMap<PathBuf, Result<Arc<pack::Ran>>>,
    /// The sources that are being cooked, each for the one before.
    waiting: Vec<usize>,
}

impl<'a> Cook<'a> {
    pub fn new(sources: Sources, cache: Cache<'a>, schemas: Schemas<'a>) -> Self {
        let owners = sources.list.iter().enumerate().map(|(index, source)| (source.guid(""), index)).collect();
        let (results, only_looking, ran, waiting) = Default::default();
        Self { sources, cache, components: Components::new(schemas), results, owners, only_looking, ran, waiting }
    }

    pub fn run(mut self, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<(Catalog, Report)> {
        let (finished, total, cache) = (AtomicUsize::new(0), self.sources.list.len(), &self.cache);
        let step = || progress(finished.fetch_add(1, Ordering::Relaxed) + 1, total);
        let alone = self.sources.list.par_iter().enumerate().with_max_len(8).filter_map(|(index, source)| {
            let result = cook_alone(source, cache)?;
            step();
            Some((index, result))
        });
        let outdated = |source: &&SourceFile| pack::is_code(source) && matches!(cache.find(source), Ok(Err(_)));
        let packs = self.sources.list.par_iter().with_max_len(8).filter(outdated);
        self.ran = packs.map(|source| (source.file.clone(), pack::run_code(source))).collect();
        for (index, result) in alone.collect::<Vec<_>>() {
            self.record(index, result);
        }
        // Without a project, the list grows as scenes name more files.
        let mut index = 0;
        while let Some(source) = self.sources.list.get(index) {
            if matches!(source.importer.run, Run::Linked(..)) {
                self.settle(index)?;
                step();
            }
            index += 1;
        }
        publish(self)
    }

    /// Cooks a source, unless it has a result. Fails only if it is among those that wait for this.
    pub fn settle(&mut self, index: usize) -> Result<()> {
        if let Some(first) = self.waiting.iter().position(|&other| other == index) {
            let ring = self.waiting[first..].iter().chain([&index]);
            return Err(
                codes::AssetCycle { chain: ring.map(|&at| self.sources.list[at].path.clone()).collect() }.into()
            );
        }
        if !self.results.contains_key(&index) {
            at_most("sources that are each made from the next", self.waiting.len(), MOST_WAITING)?;
            self.waiting.push(index);
            let result = self.cook_linked(&self.sources.list[index].clone());
            self.waiting.pop();
            self.ran.remove(&self.sources.list[index].file);
            self.record(index, result);
        }
        Ok(())
    }

    pub fn record(&mut self, index: usize, result: Result<Done>) {
        self.owners.extend(result.iter().flat_map(|done| &done.receipt.rows).map(|row| (row.guid, index)));
        self.results.insert(index, result.map_err(|error| error.in_file(&self.sources.list[index].shown)));
    }

    fn cook_linked(&mut self, source: &SourceFile) -> Result<Done> {
        let Run::Linked(_, run) = source.importer.run else { unreachable!("the others are cooked as they join") };
        let reason = match self.cache.find(source)? {
            Ok(receipt) => match self.changed_link(source, &receipt.links) {
                Some(reason) => reason,
                None => return Ok(Done { receipt, reason: None }),
            },
            Err(reason) => reason,
        };
        if self.only_looking {
            return Err(Error::game(reason));
        }
        let bytes = files::read(&source.file, &source.shown)?;
        let attempt = |cook: &mut Self, with_game: bool| {
            let (mut import, mut linker) = (Import::new(source), Linker::new(cook, source, with_game)?);
            run(&mut import, &bytes, &mut linker)?;
            Ok::<_, Error>((import, linker.links))
        };
        let of_schemas = [Code::UnknownComponent, Code::UnknownField, Code::InvalidValue];
        let result = match attempt(self, false) {
            Err(error) if source.importer.is_scene() && of_schemas.contains(&error.code) => {
                match self.components.get(true) {
                    // A game seldom hides a built-in component, so its failure to build is likely a second fault.
                    Err(cause) if error.code != Code::UnknownComponent => Err(error.with_cause(cause)),
                    _ => attempt(self, true),
                }
            }
            result => result,
        };
        let (import, links) = result?;
        Ok(Done { receipt: self.cache.store(import, Digest::of(&bytes), links)?, reason: Some(reason) })
    }
}

/// Cooks a source that names no other asset. None for any other.
pub fn cook_alone(source: &SourceFile, cache: &Cache) -> Option<Result<Done>> {
    let Run::Alone(run) = source.importer.run else { return None };
    let cook = || {
        let reason = match cache.find(source)? {
            Ok(receipt) => return Ok(Done { receipt, reason: None }),
            Err(reason) => Some(reason),
        };
        let (bytes, mut import) = (files::read(&source.file, &source.shown)?, Import::new(source));
        // A decoder's bug must not take the other sources, or a lasting session, with it.
        catch_unwind(AssertUnwindSafe(|| run(&mut import, &bytes))).map_err(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            codes::ImporterCrashed { reason: message.unwrap_or_default().into() }
        })??;
        Ok(Done { receipt: cache.store(import, Digest::of(&bytes), Links::default())?, reason })
    };
    Some(cook())
}
