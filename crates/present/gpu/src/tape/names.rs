//! WebGPU's words for wgpu's enums.
//!
//! Invariant: a word is kept for good, whatever wgpu comes to call its value. One that is not here cannot be recorded.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use wgpu::{
    AddressMode, AstcBlock, AstcChannel, BlendFactor, BlendOperation, CompareFunction, Face, FilterMode, FrontFace,
    IndexFormat, MipmapFilterMode, PrimitiveTopology, StencilOperation, TextureAspect, TextureFormat,
    TextureSampleType, TextureViewDimension, VertexFormat, VertexStepMode,
};

/// A value that is stored as its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name<T>(pub T);

pub trait Named: Copy + PartialEq + fmt::Debug + 'static {
    const WORDS: &'static [(Self, &'static str)];
}

impl<T: Named> Serialize for Name<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match T::WORDS.iter().find(|(value, _)| *value == self.0) {
            Some((_, word)) => serializer.serialize_str(word),
            None => Err(ser::Error::custom(format!("a tape has no word for `{:?}`", self.0))),
        }
    }
}

impl<'de, T: Named> Deserialize<'de> for Name<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let found = String::deserialize(deserializer)?;
        let known = T::WORDS.iter().find(|(_, word)| *word == found);
        known.map(|(value, _)| Self(*value)).ok_or_else(|| de::Error::custom(format!("unknown word `{found}`")))
    }
}

macro_rules! words {
    ($($ty:ident: $($variant:ident $({ $($fields:tt)* })? $word:literal),+;)+) => {
        $(impl Named for $ty {
            const WORDS: &'static [(Self, &'static str)] = &[$((Self::$variant $({ $($fields)* })?, $word)),+];
        })+
    };
}

words! {
    AddressMode: ClampToEdge "clamp-to-edge", Repeat "repeat", MirrorRepeat "mirror-repeat";
    FilterMode: Nearest "nearest", Linear "linear";
    MipmapFilterMode: Nearest "nearest", Linear "linear";
    CompareFunction: Never "never", Less "less", Equal "equal", LessEqual "less-equal", Greater "greater",
        NotEqual "not-equal", GreaterEqual "greater-equal", Always "always";
    StencilOperation: Keep "keep", Zero "zero", Replace "replace", Invert "invert", IncrementClamp "increment-clamp",
        DecrementClamp "decrement-clamp", IncrementWrap "increment-wrap", DecrementWrap "decrement-wrap";
    BlendFactor: Zero "zero", One "one", Src "src", OneMinusSrc "one-minus-src", SrcAlpha "src-alpha",
        OneMinusSrcAlpha "one-minus-src-alpha", Dst "dst", OneMinusDst "one-minus-dst", DstAlpha "dst-alpha",
        OneMinusDstAlpha "one-minus-dst-alpha", SrcAlphaSaturated "src-alpha-saturated";
    BlendOperation: Add "add", Subtract "subtract", ReverseSubtract "reverse-subtract", Min "min", Max "max";
    PrimitiveTopology: PointList "point-list", LineList "line-list", LineStrip "line-strip",
        TriangleList "triangle-list", TriangleStrip "triangle-strip";
    IndexFormat: Uint16 "uint16", Uint32 "uint32";
    FrontFace: Ccw "ccw", Cw "cw";
    Face: Front "front", Back "back";
    VertexStepMode: Vertex "vertex", Instance "instance";
    TextureAspect: All "all", StencilOnly "stencil-only", DepthOnly "depth-only";
    TextureViewDimension: D2 "2d", D2Array "2d-array", Cube "cube", CubeArray "cube-array", D3 "3d";
    TextureSampleType: Float { filterable: true } "float", Float { filterable: false } "unfilterable-float",
        Depth "depth", Sint "sint", Uint "uint";
    VertexFormat: Uint8x2 "uint8x2", Uint8x4 "uint8x4", Sint8x2 "sint8x2", Sint8x4 "sint8x4", Unorm8x2 "unorm8x2",
        Unorm8x4 "unorm8x4", Snorm8x2 "snorm8x2", Snorm8x4 "snorm8x4", Uint16x2 "uint16x2", Uint16x4 "uint16x4",
        Sint16x2 "sint16x2", Sint16x4 "sint16x4", Unorm16x2 "unorm16x2", Unorm16x4 "unorm16x4", Snorm16x2 "snorm16x2",
        Snorm16x4 "snorm16x4", Float16x2 "float16x2", Float16x4 "float16x4", Float32 "float32", Float32x2 "float32x2",
        Float32x3 "float32x3", Float32x4 "float32x4", Uint32 "uint32", Uint32x2 "uint32x2", Uint32x3 "uint32x3",
        Uint32x4 "uint32x4", Sint32 "sint32", Sint32x2 "sint32x2", Sint32x3 "sint32x3", Sint32x4 "sint32x4";
    TextureFormat: R8Unorm "r8unorm", R8Snorm "r8snorm", R8Uint "r8uint", R8Sint "r8sint", R16Uint "r16uint",
        R16Sint "r16sint", R16Float "r16float", Rg8Unorm "rg8unorm", Rg8Snorm "rg8snorm", Rg8Uint "rg8uint",
        Rg8Sint "rg8sint", R32Uint "r32uint", R32Sint "r32sint", R32Float "r32float", Rg16Uint "rg16uint",
        Rg16Sint "rg16sint", Rg16Float "rg16float", Rgba8Unorm "rgba8unorm", Rgba8UnormSrgb "rgba8unorm-srgb",
        Rgba8Snorm "rgba8snorm", Rgba8Uint "rgba8uint", Rgba8Sint "rgba8sint", Bgra8Unorm "bgra8unorm",
        Bgra8UnormSrgb "bgra8unorm-srgb", Rgb9e5Ufloat "rgb9e5ufloat", Rgb10a2Uint "rgb10a2uint",
        Rgb10a2Unorm "rgb10a2unorm", Rg11b10Ufloat "rg11b10ufloat", Rg32Uint "rg32uint", Rg32Sint "rg32sint",
        Rg32Float "rg32float", Rgba16Uint "rgba16uint", Rgba16Sint "rgba16sint", Rgba16Float "rgba16float",
        Rgba32Uint "rgba32uint", Rgba32Sint "rgba32sint", Rgba32Float "rgba32float", Depth16Unorm "depth16unorm",
        Depth24Plus "depth24plus", Depth24PlusStencil8 "depth24plus-stencil8", Depth32Float "depth32float",
        Depth32FloatStencil8 "depth32float-stencil8", Bc4RUnorm "bc4-r-unorm", Bc5RgUnorm "bc5-rg-unorm",
        Bc6hRgbUfloat "bc6h-rgb-ufloat", Bc7RgbaUnorm "bc7-rgba-unorm", Bc7RgbaUnormSrgb "bc7-rgba-unorm-srgb",
        Astc { block: AstcBlock::B4x4, channel: AstcChannel::Unorm } "astc-4x4-unorm",
        Astc { block: AstcBlock::B4x4, channel: AstcChannel::UnormSrgb } "astc-4x4-unorm-srgb";
}
