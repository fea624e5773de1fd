//! What the World can hold, and how it is described.

mod bundle;
pub(crate) mod bytes;
mod declaration;
mod field;
mod floats;
mod record;
mod registry;
mod tracked;

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

pub use self::{
    bundle::Bundle,
    declaration::{Declaration, FieldDeclaration, FieldLayout},
    field::{Codec, FieldValue, Label},
    floats::{Floats, floats, floats_mut},
    record::event_fields,
    registry::{ComponentId, Role},
    tracked::{ListVersion, TrackedList},
};
pub(crate) use self::{
    bundle::{Loose, Part, Parts},
    declaration::Reference,
    field::non_finite,
    record::{Record, RecordMut},
    registry::Registry,
    tracked::out_of_range,
};

/// Data that an entity can have. Use `#[derive(Component, Default)]`.
#[diagnostic::on_unimplemented(note = "add `#[derive(Component, Default)]` to `{Self}`")]
pub trait Component: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    fn declaration() -> Declaration;
}

/// Data of which a World holds one.
///
/// `#[derive(Resource, Default)]` makes it part of the state hash and of snapshots. An empty `impl` keeps it out of
/// both, which suits caches and handles to things outside the simulation.
#[diagnostic::on_unimplemented(note = "add `#[derive(Resource, Default)]` to `{Self}`")]
pub trait Resource: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    fn declaration() -> Declaration {
        Declaration::opaque::<Self>()
    }
}

/// A message between systems. Use `#[derive(Event, Default)]`.
#[diagnostic::on_unimplemented(note = "add `#[derive(Event, Default)]` to `{Self}`")]
pub trait Event: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    fn declaration() -> Declaration;
}

/// A map keyed by type ids or entities. Nothing may depend on its order.
pub(crate) type IdMap<K, V> = HashMap<K, V, BuildHasherDefault<IdHasher>>;

#[derive(Default)]
pub(crate) struct IdHasher(u64);

impl Hasher for IdHasher {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
