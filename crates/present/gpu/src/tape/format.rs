//! A recorded frame: its resources, and what was done with them.
//!
//! Invariant: things name each other by their place in the [`Frame`]'s lists, and bytes by a [`Span`] of its contents.
//! Usages and visibilities are WebGPU's bits.
#![allow(missing_docs, reason = "fields have WebGPU's names and meanings")]

use serde::{Deserialize, Serialize};
use wgpu::{TextureFormat, TextureSampleType, TextureViewDimension};

use super::{Name, Part, Pipeline, Sampler};
use crate::AdapterInfo;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frame {
    pub adapter: AdapterInfo,
    /// The length of its contents.
    pub bytes: u64,
    pub buffers: Vec<Buffer>,
    pub textures: Vec<Texture>,
    pub shaders: Vec<Shader>,
    pub pipelines: Vec<Pipeline>,
    pub groups: Vec<Group>,
    /// Each is here once, however often it ran.
    pub passes: Vec<Pass>,
    pub commands: Vec<Command>,
    /// The texture that shows the frame, and what that held at the end.
    pub picture: Option<(usize, Contents)>,
}

/// Some of a tape's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub at: u64,
    pub bytes: u64,
}

/// What a buffer or a texture held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Contents {
    /// A texture's are its [`Texture::levels`], one after another.
    Kept(Span),
    /// Nothing that matters, since its first use replaces it all.
    Unused,
    TooLarge,
    /// WebGPU has no way to copy it.
    Unreadable,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Buffer {
    pub name: String,
    pub size: u64,
    pub usage: u32,
    /// As it was when a pass first used it.
    pub contents: Contents,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Texture {
    pub name: String,
    pub size: [u32; 2],
    /// Or a volume's slices.
    pub layers: u32,
    pub levels: u32,
    pub samples: u32,
    pub volume: bool,
    pub format: Name<TextureFormat>,
    pub usage: u32,
    /// As it was when a pass first used it.
    pub contents: Contents,
}

/// How one level of a texture lies in a tape: layer after layer, in rows of blocks that are padded to 256 bytes.
#[derive(Clone, Copy)]
pub struct Level {
    pub number: u32,
    /// In texels, of whole blocks.
    pub size: [u32; 2],
    pub layers: u32,
    pub rows: u32,
    pub stride: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shader {
    pub name: String,
    pub wgsl: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    pub texture: usize,
    pub dimension: Name<TextureViewDimension>,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub visibility: u32,
    /// From `@binding(0)`.
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Binding {
    Uniform(usize),
    Read(usize),
    Write(usize),
    Texture(View, Name<TextureSampleType>),
    /// A storage texture to write.
    Store(View),
    Sampler(Sampler),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Pass {
    Compute {
        name: String,
        works: Vec<Work>,
    },
    Render {
        name: String,
        color: Option<Target>,
        depth: Option<Target>,
        viewport: Option<[u32; 4]>,
        works: Vec<Work>,
    },
    /// A flat texture's first level, to a column, row and layer of another's.
    Copy {
        from: usize,
        to: usize,
        at: [u32; 3],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub view: View,
    /// The colour that it starts as, unless it is kept. A depth is the first number, and a stencil 0.
    pub clear: Option<[f32; 4]>,
    pub store: bool,
}

/// A draw or a dispatch, with all of its state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    pub pipeline: usize,
    pub groups: Vec<usize>,
    /// Each buffer, and the offset in it.
    pub vertices: Vec<(usize, u64)>,
    /// A buffer of `u32`.
    pub indices: Option<usize>,
    pub stencil: u32,
    pub call: Call,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Call {
    /// `count` and `first` are of indices if the work has any, and otherwise of vertices.
    Draw {
        count: u32,
        instances: u32,
        first: u32,
        base_vertex: i32,
        first_instance: u32,
    },
    Dispatch([u32; 3]),
    /// Whichever of those its pass takes, from a record in a buffer.
    Indirect {
        buffer: usize,
        offset: u64,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    Write {
        buffer: usize,
        offset: u64,
        bytes: Span,
    },
    /// All that a texture holds after an upload.
    Fill {
        texture: usize,
        contents: Contents,
    },
    Submit(Vec<usize>),
}

impl Span {
    /// Its part of a tape's contents.
    pub fn of(self, contents: &[u8]) -> &[u8] {
        &contents[self.at as usize..][..self.bytes as usize]
    }
}

impl Texture {
    pub fn level_size(&self, level: u32) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    pub fn level_layers(&self, level: u32) -> u32 {
        if self.volume { (self.layers >> level).max(1) } else { self.layers }
    }

    /// None of them, if its contents cannot be copied.
    pub fn levels(&self) -> impl Iterator<Item = Level> {
        let (wide, high) = self.format.0.block_dimensions();
        let block = self.format.0.block_copy_size(None).filter(|_| self.samples == 1);
        (0..self.levels).filter_map(move |number| {
            let [width, height] = self.level_size(number);
            let (columns, rows) = (width.div_ceil(wide), height.div_ceil(high));
            let stride = (columns * block?).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
            Some(Level { number, size: [columns * wide, rows * high], layers: self.level_layers(number), rows, stride })
        })
    }

    /// The length of its contents.
    pub fn bytes(&self) -> u64 {
        self.levels().map(|level| level.layer_bytes() * u64::from(level.layers)).sum()
    }
}

impl Level {
    pub fn layer_bytes(&self) -> u64 {
        u64::from(self.stride) * u64::from(self.rows)
    }
}

impl Pass {
    pub fn name(&self) -> &str {
        match self {
            Self::Compute { name, .. } | Self::Render { name, .. } => name,
            Self::Copy { .. } => "copy",
        }
    }

    /// Its draws or dispatches.
    pub fn works(&self) -> &[Work] {
        match self {
            Self::Compute { works, .. } | Self::Render { works, .. } => works,
            Self::Copy { .. } => &[],
        }
    }

    /// How many works it has. A copy is one.
    pub fn count(&self) -> usize {
        if matches!(self, Self::Copy { .. }) { 1 } else { self.works().len() }
    }

    /// Its colour, then its depth.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let both = if let Self::Render { color, depth, .. } = self { Some([color, depth]) } else { None };
        both.into_iter().flatten().flatten()
    }
}
