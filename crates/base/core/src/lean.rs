//! What keeps a download small.
//!
//! Invariant: nothing here changes what a game computes. `oriel build` sets the variable, and only when it optimises.
//! Code that ships reads JSON with `from_slice`, since `from_str` would add a second copy of the reader.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The kinds of asset that the game was cooked with, and the names of types that its scenes and code mention. Each
/// ends in a comma. After a `*`, they are all that it cannot meet.
const WORDS: Option<&str> = option_env!("ORIEL_SHIPPED_WORDS");

/// The words of the runtime that most TypeScript games are shipped with. One that names any of these gets the whole.
pub const COMMON: &str = "*RigidBody2d,Collider2d,CharacterController2d,Joint2d,Physics2d,Contact2d,packs,Ragdoll,\
    render-feature,RenderFeature,RenderFeedback,ParticlePlayer,\
    LevelOfDetail,VideoPlayer,Lettering,Polyline,PointCloud,\
    SplineIk,VertexOverride,Pipeline,LightProbe,ReflectionProbe,CubeCamera,VolumetricFog,AreaLight,DepthOfField,\
    Sprite,SpriteAnimation,Parallax,TileLayer,TileCollider,MapObject,PixelCamera,atlas,tilemap,tileset,\
    Multiplayer,Replicated,Net,opentype,";

/// Whether a tool may ask things of this build. What only a tool asks for is behind this, so a player's lacks it.
pub const TOOLED: bool = WORDS.is_none();

/// A value that only a [`TOOLED`] build has. In a player's it takes no room, and no code makes, reads or drops it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tooled<T>([T; TOOLED as usize]);

impl<T> Tooled<T> {
    /// What `make` gives, if this build has it.
    #[inline(always)]
    pub fn new(make: impl FnOnce() -> T) -> Self {
        let mut make = Some(make);
        Self(std::array::from_fn(|_| make.take().expect("there is one at most")()))
    }

    /// The value, if this build has it.
    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        if TOOLED { self.0.first() } else { None }
    }

    /// Likewise, to change.
    #[inline(always)]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        if TOOLED { self.0.first_mut() } else { None }
    }
}

impl<T: Default> Default for Tooled<T> {
    fn default() -> Self {
        Self::new(T::default)
    }
}

impl<T: Serialize> Serialize for Tooled<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if TOOLED { self.get().serialize(serializer) } else { serializer.serialize_none() }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Tooled<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = if TOOLED { Option::<T>::deserialize(deserializer)? } else { None };
        value.map(|value| Self::new(|| value)).ok_or_else(|| serde::de::Error::missing_field("tool"))
    }
}

/// Whether this build may meet one of these kinds of asset or public types. Call it in a `const` block, so that the
/// code for others goes.
pub const fn may_meet(mut names: &[&str]) -> bool {
    let Some(words) = WORDS else { return true };
    while let [name, others @ ..] = names {
        if meets(words.as_bytes(), name.as_bytes()) {
            return true;
        }
        names = others;
    }
    false
}

const fn meets(words: &[u8], name: &[u8]) -> bool {
    if let [b'*', absent @ ..] = words { !has_word(absent, name) } else { has_word(words, name) }
}

const fn has_word(mut words: &[u8], word: &[u8]) -> bool {
    let mut at_start = true;
    while let [first, rest @ ..] = words {
        if at_start
            && matches!(words.split_at_checked(word.len()), Some((it, [b',', ..])) if it.eq_ignore_ascii_case(word))
        {
            return true;
        }
        (at_start, words) = (*first == b',', rest);
    }
    false
}

/// Text that only a tool shows.
pub const fn for_tools(text: &str) -> &str {
    if TOOLED { text } else { "" }
}

/// WGSL without its indentation and line comments, and how long it then is. `LENGTH` is that of the whole. Lines from
/// `// #if Some Names` to `// #end` go too, unless this build may meet one of those names.
pub const fn bare_wgsl<const LENGTH: usize>(text: &str) -> ([u8; LENGTH], usize) {
    wgsl_for(text, if let Some(words) = WORDS { words } else { "*" })
}

/// Like [`bare_wgsl`], for a game that was shipped with these words.
pub const fn wgsl_for<const LENGTH: usize>(text: &str, words: &str) -> ([u8; LENGTH], usize) {
    let (mut rest, mut bare, mut length) = (text.as_bytes(), [0; LENGTH], 0);
    let (mut in_comment, mut is_met) = (false, true);
    while let [byte, after @ ..] = rest {
        match rest {
            [b'/', b'/', b' ', b'#', b'i', b'f', b' ', names @ ..] => is_met = meets_line(words.as_bytes(), names),
            [b'/', b'/', b' ', b'#', b'e', b'n', b'd', ..] => is_met = true,
            _ => {}
        }
        in_comment = matches!(rest, [b'/', b'/', ..]) || (in_comment && *byte != b'\n');
        let is_indent = (*byte == b' ' || *byte == b'\n') && length > 0 && bare[length - 1] == b'\n';
        if is_met && !in_comment && !is_indent {
            bare[length] = *byte;
            length += 1;
        }
        rest = after;
    }
    (bare, length)
}

/// Whether `words` has one of the names on the first line of `names`.
const fn meets_line(words: &[u8], mut names: &[u8]) -> bool {
    loop {
        let mut end = 0;
        while end < names.len() && !names[end].is_ascii_whitespace() {
            end += 1;
        }
        let (name, rest) = names.split_at(end);
        if meets(words, name) {
            return true;
        }
        let [b' ', others @ ..] = rest else { return false };
        names = others;
    }
}
