//! A root's typed parameters, and the layout that follows from them.
//!
//! Invariant: the layout depends only on the parameters' types, in order. Shaders are composed against it, and the
//! renderer packs by it.

use oriel_core::{Error, Result, codes};
use serde::{Deserialize, Serialize};

use super::MaterialValue;
use crate::{Digest, TextureShape, cooked::require};

/// The parameters of a root.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    /// In the order written.
    pub parameters: Vec<Parameter>,
}

/// One parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// Its name, in files and in WGSL.
    pub name: String,
    /// What it holds.
    pub ty: ParameterType,
    /// The least and the greatest value of each of its numbers.
    pub range: [f32; 2],
    /// Whether its texture holds data, not colour.
    pub linear: bool,
}

/// What a parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum ParameterType {
    F32,
    I32,
    Bool,
    Vec2,
    Vec3,
    Vec4,
    Color,
    Texture(Dimension),
}

/// The shape of texture that a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Dimension {
    Flat,
    Array,
    Cube,
    Volume,
}

/// Where parameters are on the GPU: rows of four floats, the numbers' first and then [`Layout::MAP_ROWS`] a texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// For each parameter, the index of its first float, or its place among the textures.
    pub places: Vec<u32>,
    /// How many rows the numbers take.
    pub number_rows: u32,
}

impl Layout {
    /// The rows that say where a texture is and how it is read: `Map` in `material.wgsl`.
    pub const MAP_ROWS: u32 = 3;
}

impl ParameterType {
    /// Each type by its name in files.
    pub const NAMES: &[(&str, Self)] = &[
        ("f32", Self::F32),
        ("i32", Self::I32),
        ("bool", Self::Bool),
        ("vec2", Self::Vec2),
        ("vec3", Self::Vec3),
        ("vec4", Self::Vec4),
        ("color", Self::Color),
        ("texture", Self::Texture(Dimension::Flat)),
        ("texture-array", Self::Texture(Dimension::Array)),
        ("texture-cube", Self::Texture(Dimension::Cube)),
        ("texture-3d", Self::Texture(Dimension::Volume)),
    ];

    /// How many numbers it has.
    pub fn width(self) -> usize {
        match self {
            Self::Texture(_) => 0,
            Self::F32 | Self::I32 | Self::Bool => 1,
            Self::Vec2 => 2,
            Self::Vec3 => 3,
            Self::Vec4 | Self::Color => 4,
        }
    }
}

impl Dimension {
    /// That of a texture.
    pub fn of(shape: TextureShape) -> Self {
        match shape {
            TextureShape::Flat => Self::Flat,
            TextureShape::Array(_) => Self::Array,
            TextureShape::Cube => Self::Cube,
            TextureShape::Volume(_) => Self::Volume,
        }
    }

    /// Such a texture, in words.
    pub fn described(self) -> &'static str {
        ["a texture of one flat image", "an array texture", "a cube texture", "a volume texture"][self as usize]
    }
}

impl Parameter {
    /// Whole numbers travel as floats, which hold every one up to this.
    const GREATEST_WHOLE: f32 = 16_777_216.0;

    /// A parameter that takes any value of its type, but for a negative colour.
    pub fn new(name: &str, ty: ParameterType) -> Self {
        let range = match ty {
            ParameterType::I32 => [-Self::GREATEST_WHOLE, Self::GREATEST_WHOLE],
            ParameterType::Bool => [0.0, 1.0],
            ParameterType::Color => [0.0, f32::MAX],
            _ => [f32::MIN, f32::MAX],
        };
        Self { name: name.into(), ty, range, linear: false }
    }

    /// Refuses a value of another type, or out of range. A colour of three numbers becomes opaque.
    pub fn accept(&self, value: &MaterialValue) -> Result<MaterialValue> {
        let (mut numbers, [least, most]) = (value.numbers().to_vec(), self.range);
        if self.ty == ParameterType::Color && numbers.len() == 3 {
            numbers.push(1.0);
        }
        let is_whole = matches!(self.ty, ParameterType::I32 | ParameterType::Bool);
        let wanted = match (self.ty, value.slot()) {
            (ParameterType::Texture(_), Some(_)) => return Ok(value.clone()),
            (ParameterType::Texture(dimension), None) => dimension.described().into(),
            (ParameterType::Color, _) if numbers.len() != 4 => "a colour of 3 or 4 numbers".into(),
            (ty, _) if numbers.len() != ty.width() && ty.width() == 1 => "one number".into(),
            (ty, _) if numbers.len() != ty.width() => format!("{} numbers", ty.width()),
            _ if !numbers.iter().all(|number| number.is_finite()) => "finite numbers".into(),
            _ if is_whole && numbers[0].fract() != 0.0 => "a whole number".into(),
            _ if value.numbers().iter().any(|&number| number < least) => format!("at least {least}"),
            _ if value.numbers().iter().any(|&number| number > most) => format!("at most {most}"),
            _ => return Ok(MaterialValue::Numbers(numbers)),
        };
        let found = match value.numbers() {
            _ if value.slot().is_some() => "a texture".into(),
            [number] => number.to_string(),
            numbers => format!("{:?}", &numbers[..numbers.len().min(8)]),
        };
        Err(codes::InvalidValue { field: self.name.clone(), wanted, found }.into())
    }
}

impl Declaration {
    /// The most parameters of a root.
    pub const MOST_PARAMETERS: usize = 64;
    /// The most of them that are textures: the share of a draw's bindings that materials have.
    pub const MOST_TEXTURES: usize = 8;

    /// The position of the parameter called `name`.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name).ok_or_else(|| {
            let names = || self.parameters.iter().map(|parameter| parameter.name.as_str());
            let (owner, fields) = ("material".into(), names().map(String::from).collect());
            Error::from(codes::UnknownField { owner, field: name.into(), fields })
                .with_expected(format!("a parameter that the material's root declares, but found `{name}`"))
                .with_nearest(name, names())
        })
    }

    /// Each texture parameter's position and dimension, in the order of their bindings.
    pub fn textures(&self) -> impl Iterator<Item = (usize, Dimension)> {
        self.parameters.iter().enumerate().filter_map(|(index, parameter)| match parameter.ty {
            ParameterType::Texture(dimension) => Some((index, dimension)),
            _ => None,
        })
    }

    /// Packs numbers so that none crosses a row. Colours come last, since only the first rows are passed from
    /// vertex to fragment, and it is the other numbers that UVs are worked out from.
    pub fn layout(&self) -> Layout {
        let (mut places, mut end) = (vec![0; self.parameters.len()], 0_u32);
        for (place, (index, _)) in (0..).zip(self.textures()) {
            places[index] = place;
        }
        for colors in [false, true] {
            for (place, Parameter { ty, .. }) in places.iter_mut().zip(&self.parameters) {
                let width = ty.width() as u32;
                if width > 0 && (*ty == ParameterType::Color) == colors {
                    *place = if end % 4 + width > 4 { end.next_multiple_of(4) } else { end };
                    end = *place + width;
                }
            }
        }
        Layout { places, number_rows: end.div_ceil(4) }
    }

    /// The hash of its names and types, which is all that a shader knows of it.
    pub fn digest(&self) -> Digest {
        let shape: Vec<_> = self.parameters.iter().map(|parameter| (&parameter.name, parameter.ty)).collect();
        Digest::of(&postcard::to_allocvec(&shape).expect("parameters are plain data"))
    }

    pub(super) fn check(&self) -> Result<(), String> {
        require(self.parameters.len() <= Self::MOST_PARAMETERS, "too many parameters")?;
        require(self.textures().count() <= Self::MOST_TEXTURES, "too many textures")
    }
}
