//! Fetches and verifies cooked bytes.
//!
//! Invariant: reads run side by side, but results leave in the order asked, so timing cannot change a run.

use std::{
    collections::{BTreeMap, VecDeque},
    future::poll_fn,
    ops::Range,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use oriel_core::{Guid, Result, codes};
use serde::{Deserialize, Serialize};

use crate::{Digest, Location, Row, VertexPatch, cooked::plain};

/// A read that is under way.
pub type Reading = Pin<Box<dyn Future<Output = Result<Vec<u8>>>>>;

/// A cooked folder, wherever the host keeps it.
pub trait Source {
    /// Starts reading `range` of a file in it, or all of that file.
    fn read(&self, file: &str, range: Option<Range<u64>>) -> Reading;
}

/// A cooked folder that is held in memory, by path.
impl Source for BTreeMap<String, Vec<u8>> {
    fn read(&self, file: &str, range: Option<Range<u64>>) -> Reading {
        let range = range.unwrap_or(0..u64::MAX);
        let bytes = self.get(file).ok_or_else(|| codes::FileNotFound { file: file.into() }.into()).map(|bytes| {
            let [start, end] = [range.start, range.end].map(|at| at.min(bytes.len() as u64) as usize);
            bytes.get(start..end).unwrap_or_default().to_vec()
        });
        Box::pin(std::future::ready(bytes))
    }
}

/// All that is needed to fetch one version of an asset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssetRef {
    /// Its identity.
    pub guid: Guid,
    /// Its kind.
    pub kind: String,
    /// Its path or name, for errors.
    pub name: String,
    /// The hash of its cooked bytes.
    pub digest: Digest,
    /// The assets that it names.
    pub dependencies: Vec<Guid>,
    /// Its cooked bytes, or where they are.
    pub payload: Payload,
}

/// Where an asset's cooked bytes are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Payload {
    /// In a pack.
    Stored(Location),
    /// Right here: it is built in, or the game made it.
    Inline(#[serde(with = "plain")] Vec<u8>),
    /// Those of this mesh, with other vertices.
    Patched(Box<(AssetRef, VertexPatch)>),
}

/// A queue of reads from one [`Source`].
pub struct Loader {
    source: Rc<dyn Source>,
    queue: VecDeque<(AssetRef, Reading)>,
}

impl Loader {
    /// A loader with nothing to do.
    pub fn new(source: Rc<dyn Source>) -> Self {
        Self { source, queue: VecDeque::new() }
    }

    /// Starts fetching an asset.
    pub fn request(&mut self, asset: AssetRef) {
        let reading = self.read(&asset);
        self.queue.push_back((asset, reading));
    }

    fn read(&self, asset: &AssetRef) -> Reading {
        match &asset.payload {
            Payload::Stored(at) => self.source.read(&at.pack, Some(at.offset..at.offset.saturating_add(at.length))),
            Payload::Inline(bytes) => Box::pin(std::future::ready(Ok(bytes.clone()))),
            Payload::Patched(patched) => self.read(&patched.0),
        }
    }

    /// How many results have not been taken.
    pub fn pending(&self) -> usize {
        self.queue.len()
    }

    /// The oldest request's result, if it is there.
    pub fn ready(&mut self) -> Option<(AssetRef, Result<Vec<u8>>)> {
        match self.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => result,
            Poll::Pending => None,
        }
    }

    /// Waits for the oldest request's result. None when nothing is pending.
    pub async fn next(&mut self) -> Option<(AssetRef, Result<Vec<u8>>)> {
        poll_fn(|context| self.poll(context)).await
    }

    /// The oldest request's result, once it is there. None when nothing is pending.
    pub fn poll(&mut self, context: &mut Context) -> Poll<Option<(AssetRef, Result<Vec<u8>>)>> {
        let Some((_, reading)) = self.queue.front_mut() else { return Poll::Ready(None) };
        let bytes = std::task::ready!(reading.as_mut().poll(context));
        Poll::Ready(self.queue.pop_front().map(|(asset, _)| {
            let verified = bytes.and_then(|bytes| asset.finish(bytes));
            (asset, verified)
        }))
    }
}

impl From<Row> for AssetRef {
    fn from(Row { guid, kind, path, digest, dependencies, location, .. }: Row) -> Self {
        Self { guid, kind, name: path, digest, dependencies, payload: Payload::Stored(location) }
    }
}

impl AssetRef {
    /// How many bytes its cooked form has.
    pub fn length(&self) -> u64 {
        match &self.payload {
            Payload::Stored(location) => location.length,
            Payload::Inline(bytes) => bytes.len() as u64,
            Payload::Patched(patched) => patched.0.length(),
        }
    }

    /// Turns what was read into its cooked bytes.
    fn finish(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        match &self.payload {
            Payload::Patched(patched) => patched.1.apply(&patched.0.finish(bytes)?, &self.name),
            _ => self.verify(&bytes).map(|()| bytes),
        }
    }

    /// Refuses bytes of another length or digest.
    pub fn verify(&self, bytes: &[u8]) -> Result<()> {
        let reason = if bytes.len() as u64 != self.length() {
            format!("{} bytes came, but it has {}", bytes.len(), self.length())
        } else if Digest::of(bytes) != self.digest {
            "its digest is not the catalog's".into()
        } else {
            return Ok(());
        };
        Err(codes::AssetCorrupt { asset: self.name.clone(), reason }.into())
    }
}
