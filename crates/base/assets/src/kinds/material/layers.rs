//! The layers of the standard material.
//!
//! Invariant: a material has a layer whole, with defaults for what it leaves out, or not at all. Setting a layer's first
//! parameter declares it. One with any layer has the parameters of all, so that they share one layout.

use std::sync::{Arc, LazyLock};

use oriel_core::{Color, Result, codes};

use super::{Declaration, Dimension, MaterialValue, Parameter, ParameterType, Resolved, TextureSlot};

/// A layer of the standard material.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    /// Its glTF extension's name, after `KHR_materials_`.
    pub name: &'static str,
    /// Each parameter's name, its name in that extension, and what it holds.
    pub members: &'static [(&'static str, &'static str, Member)],
}

/// What a parameter of a layer holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Member {
    /// A number with this default, least and greatest value.
    Number(f32, f32, f32),
    /// A colour, by default this grey.
    Tint(f32),
    /// A texture of colour.
    ColorMap,
    /// A texture of data.
    DataMap,
}

use Member::{ColorMap, DataMap, Number, Tint};

/// A factor that is 0 unless it is set.
const SHARE: Member = Number(0.0, 0.0, 1.0);

impl Layer {
    /// The bit of [`Resolved::layers`] for transmission.
    pub const TRANSMISSION: u32 = 1 << 4;

    /// All of them. `layered.wgsl` is written against this order.
    pub const ALL: [Self; 8] = [
        Self { name: "ior", members: &[("ior", "ior", Number(1.5, 1.0, 1000.0))] },
        Self {
            name: "specular",
            members: &[
                ("specular", "specularFactor", Number(1.0, 0.0, 1.0)),
                ("specularColor", "specularColorFactor", Tint(1.0)),
                ("specularMap", "specularTexture", DataMap),
                ("specularColorMap", "specularColorTexture", ColorMap),
            ],
        },
        Self {
            name: "clearcoat",
            members: &[
                ("clearcoat", "clearcoatFactor", SHARE),
                ("clearcoatRoughness", "clearcoatRoughnessFactor", SHARE),
                ("clearcoatMap", "clearcoatTexture", DataMap),
                ("clearcoatRoughnessMap", "clearcoatRoughnessTexture", DataMap),
                ("clearcoatNormalMap", "clearcoatNormalTexture", DataMap),
            ],
        },
        Self {
            name: "sheen",
            members: &[
                ("sheenColor", "sheenColorFactor", Tint(0.0)),
                ("sheenRoughness", "sheenRoughnessFactor", SHARE),
                ("sheenColorMap", "sheenColorTexture", ColorMap),
                ("sheenRoughnessMap", "sheenRoughnessTexture", DataMap),
            ],
        },
        Self {
            name: "transmission",
            members: &[
                ("transmission", "transmissionFactor", SHARE),
                ("transmissionMap", "transmissionTexture", DataMap),
            ],
        },
        Self {
            name: "volume",
            members: &[
                ("thickness", "thicknessFactor", Number(0.0, 0.0, f32::MAX)),
                ("attenuationDistance", "attenuationDistance", Number(0.0, 0.0, f32::MAX)),
                ("attenuationColor", "attenuationColor", Tint(1.0)),
                ("thicknessMap", "thicknessTexture", DataMap),
            ],
        },
        Self {
            name: "iridescence",
            members: &[
                ("iridescence", "iridescenceFactor", SHARE),
                ("iridescenceIor", "iridescenceIor", Number(1.3, 1.0, 1000.0)),
                ("iridescenceMinNanometres", "iridescenceThicknessMinimum", Number(100.0, 0.0, 1e6)),
                ("iridescenceMaxNanometres", "iridescenceThicknessMaximum", Number(400.0, 0.0, 1e6)),
                ("iridescenceMap", "iridescenceTexture", DataMap),
                ("iridescenceThicknessMap", "iridescenceThicknessTexture", DataMap),
            ],
        },
        Self {
            name: "anisotropy",
            members: &[
                ("anisotropy", "anisotropyStrength", SHARE),
                ("anisotropyRotation", "anisotropyRotation", Number(0.0, -1000.0, 1000.0)),
                ("anisotropyMap", "anisotropyTexture", DataMap),
            ],
        },
    ];

    /// The parameter that declares it.
    pub fn lead(&self) -> &'static str {
        self.members[0].0
    }

    /// The layer that has this parameter, and its bit.
    fn of(parameter: &str) -> Option<(Self, u32)> {
        let index = Self::ALL.iter().position(|layer| layer.members.iter().any(|member| member.0 == parameter))?;
        Some((Self::ALL[index], 1 << index))
    }
}

static LAYERED: LazyLock<Resolved> = LazyLock::new(|| {
    let mut all = Resolved::standard().clone();
    let parameters = &mut Arc::make_mut(&mut all.declaration).parameters;
    for &(name, _, member) in Layer::ALL.iter().flat_map(|layer| layer.members) {
        let (parameter, value): (_, MaterialValue) = match member {
            Number(default, least, most) => {
                (Parameter { range: [least, most], ..Parameter::new(name, ParameterType::F32) }, default.into())
            }
            Tint(grey) => (Parameter::new(name, ParameterType::Color), Color::rgb(grey, grey, grey).into()),
            ColorMap | DataMap => {
                let map = Parameter::new(name, ParameterType::Texture(Dimension::Flat));
                (Parameter { linear: member == DataMap, ..map }, TextureSlot::default().into())
            }
        };
        parameters.push(parameter);
        all.values.push(value);
    }
    all
});

impl Declaration {
    /// The standard material's parameters, then those of every layer.
    pub fn layered() -> &'static Self {
        &LAYERED.declaration
    }

    /// Whether it is the standard material's, with or without layers.
    pub fn is_standard(&self) -> bool {
        *self == *Resolved::standard().declaration || self == Self::layered()
    }
}

impl Resolved {
    /// The names of its layers.
    pub fn layer_names(&self) -> impl Iterator<Item = &'static str> {
        (0..).zip(Layer::ALL).filter(|(bit, _)| self.layers >> bit & 1 == 1).map(|(_, layer)| layer.name)
    }

    /// Gives a standard material the layer that `parameter` declares, if it declares one.
    pub(super) fn declare(&mut self, parameter: &str) {
        let led = Layer::of(parameter).filter(|(layer, _)| layer.lead() == parameter);
        if let Some((_, bit)) = led.filter(|_| self.declaration.is_standard()) {
            self.values.extend_from_slice(&LAYERED.values[self.values.len()..]);
            self.declaration = LAYERED.declaration.clone();
            self.layers |= bit;
        }
    }

    /// Refuses a parameter of a layer that it lacks.
    pub(super) fn check_layer(&self, parameter: &str) -> Result<()> {
        let needs = match Layer::of(parameter).filter(|_| self.declaration.is_standard()) {
            Some((layer, bit)) if self.layers & bit == 0 => layer.lead(),
            Some((Layer { name: "volume", .. }, _)) if self.layers & Layer::TRANSMISSION == 0 => "transmission",
            _ => return Ok(()),
        };
        Err(codes::MaterialLayerIncomplete { field: parameter.into(), needs: needs.into() }.into())
    }
}
