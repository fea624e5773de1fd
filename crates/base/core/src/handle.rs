//! A typed reference to an asset.
//!
//! Invariant: a handle is its asset's GUID and nothing else, so it means the same in a component, a state hash, a
//! save and a frame.

use std::{fmt, hash, marker::PhantomData};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Guid;

/// A kind of asset.
pub trait Asset: 'static {
    /// The kind's name in catalogs and schemas, such as `mesh`.
    const KIND: &'static str;
}

/// Names an asset of kind `T`. The default names none.
#[repr(transparent)]
pub struct Handle<T>(Guid, PhantomData<fn() -> T>);

impl<T> Handle<T> {
    /// Names no asset.
    pub const NONE: Self = Self::new(Guid::NONE);

    /// The handle of the asset with this GUID.
    pub const fn new(guid: Guid) -> Self {
        Self(guid, PhantomData)
    }

    /// The asset's GUID.
    pub const fn guid(self) -> Guid {
        self.0
    }

    /// Whether it names no asset.
    pub fn is_none(self) -> bool {
        self.0.is_none()
    }
}

impl<T> From<Handle<T>> for Guid {
    fn from(handle: Handle<T>) -> Self {
        handle.0
    }
}

// Derives would ask the same of `T`, which is only a marker.
impl<T> Copy for Handle<T> {}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> hash::Hash for Handle<T> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Guid::deserialize(deserializer).map(Self::new)
    }
}
