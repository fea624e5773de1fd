//! The names of shaders and of their entry points.
//!
//! Invariant: a shader's name and number identify its source. A shader is specialised through override constants,
//! most by `VARIANT` alone, so the driver removes what a variant does not use.

use std::{
    cmp::Ordering,
    hash::{Hash, Hasher},
};

/// A WGSL module: one of the engine's own, in which every loop must end, or one that was loaded.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Shader {
    pub(crate) name: &'static str,
    /// 0 for the engine's own.
    number: u64,
    pub(crate) source: &'static str,
}

/// One variant of a shader's entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub(crate) shader: Shader,
    pub(crate) name: &'static str,
    pub(crate) constants: [Option<(&'static str, u32)>; 5],
}

impl Shader {
    /// Names some WGSL.
    pub const fn new(name: &'static str, source: &'static str) -> Self {
        Self { name, number: 0, source }
    }

    pub(crate) fn loaded(number: u64) -> Self {
        Self { name: "material", number, source: "" }
    }

    /// One of its entry points.
    pub const fn entry(self, name: &'static str) -> Entry {
        Entry { shader: self, name, constants: [None; 5] }
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl PartialOrd for Shader {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Shader {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.number, self.name).cmp(&(other.number, other.name))
    }
}

impl Hash for Shader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.number, self.name).hash(state);
    }
}

impl Entry {
    /// Sets the shader's `override VARIANT: u32`.
    pub fn variant(self, variant: u32) -> Self {
        self.with("VARIANT", variant)
    }

    /// Sets one of the shader's overrides, of which five at most are set.
    pub fn with(mut self, name: &'static str, value: u32) -> Self {
        let mut places = self.constants.iter_mut();
        *places.find(|place| place.is_none_or(|known| known.0 == name)).expect("five overrides at most") =
            Some((name, value));
        self
    }

    pub(crate) fn label(&self) -> String {
        [self.shader.name, "/", self.name].concat()
    }

    pub(crate) fn constant(&self) -> Vec<(&'static str, f64)> {
        self.constants.iter().flatten().map(|&(name, value)| (name, value.into())).collect()
    }
}
