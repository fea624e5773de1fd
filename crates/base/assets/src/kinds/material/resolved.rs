//! A material with all that it inherits.
//!
//! Invariant: every parameter has a value that it accepts, and every program was composed against the declaration.

use std::sync::{Arc, LazyLock};

use oriel_core::{Color, Error, Result, codes, lean::may_meet};

use super::{Declaration, Dimension, Material, MaterialValue, Parameter, ParameterType, Pass, TextureSlot};

/// A material with all that it inherits.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    /// Its root's parameters.
    pub declaration: Arc<Declaration>,
    /// A value for each.
    pub values: Vec<MaterialValue>,
    /// In the order that they are drawn.
    pub passes: Vec<Pass>,
    /// For the standard material, a bit for each layer that it has.
    pub layers: u32,
}

/// `mesh.wgsl` is written against this declaration's layout.
static STANDARD: LazyLock<Resolved> = LazyLock::new(|| {
    let number = |name, most| Parameter { range: [0.0, most], ..Parameter::new(name, ParameterType::F32) };
    let map = |name, linear| {
        let parameter = Parameter::new(name, ParameterType::Texture(Dimension::Flat));
        (Parameter { linear, ..parameter }, TextureSlot::default().into())
    };
    let rows: [(Parameter, MaterialValue); _] = [
        (Parameter::new("baseColor", ParameterType::Color), Color::rgb(0.8, 0.8, 0.8).into()),
        (number("metallic", 1.0), 0.0.into()),
        (number("roughness", 1.0), 0.5.into()),
        (Parameter::new("emissive", ParameterType::Color), Color::BLACK.into()),
        (number("alphaCutoff", f32::MAX), 0.5.into()),
        map("baseColorMap", false),
        map("metallicRoughnessMap", true),
        map("normalMap", true),
        map("occlusionMap", true),
        map("emissiveMap", false),
    ];
    let (parameters, values) = rows.into_iter().unzip();
    let passes = vec![Pass { name: "main".into(), ..Pass::default() }];
    Resolved { declaration: Declaration { parameters }.into(), values, passes, layers: 0 }
});

impl Resolved {
    /// The most materials from a child up to its root, itself included.
    pub const DEEPEST: usize = 16;

    /// The built-in root.
    pub fn standard() -> &'static Self {
        &STANDARD
    }

    /// `material` laid over this, its parent; a root owes nothing to it. A value that does not fit is left out and
    /// added to `refused`. It fails if a pass cannot be drawn.
    pub fn child(&self, material: &Material, refused: &mut Vec<Error>) -> Result<Self> {
        let mut resolved = match &material.declaration {
            Some(declaration) => Self::blank(declaration, material)?,
            None => self.clone(),
        };
        if const { may_meet(&["material"]) } {
            material.values.keys().for_each(|name| resolved.declare(name));
            let mut passes = resolved.passes.iter().chain(&material.passes);
            if let Some(pass) = passes.find(|pass| resolved.layers != 0 && pass.program.is_some()) {
                let (wanted, found) = ("no shader, since the material has layers".into(), "a shader".into());
                return Err(codes::InvalidValue { field: pass.name.clone(), wanted, found }.into());
            }
        }
        refused.extend(material.values.iter().filter_map(|(name, value)| resolved.set(name, value).err()));
        for pass in &material.passes {
            let index = resolved.find_pass(&pass.name)?;
            if pass.program.as_ref().is_some_and(|program| program.layout != resolved.declaration.digest()) {
                let wanted = "a shader that was cooked for the parameters that its root has now".into();
                return Err(codes::InvalidValue { field: pass.name.clone(), wanted, found: "another".into() }.into());
            }
            resolved.passes[index].replace(pass);
        }
        Ok(resolved)
    }

    /// Like [`Self::child`], but a value that does not fit fails it too.
    pub fn strict_child(&self, material: &Material) -> Result<Self> {
        let mut refused = Vec::new();
        let resolved = self.child(material, &mut refused)?;
        refused.into_iter().next().map_or(Ok(resolved), Err)
    }

    /// Replaces a parameter's value, or says why not.
    pub fn set(&mut self, name: &str, value: &MaterialValue) -> Result<()> {
        if const { may_meet(&["material"]) } {
            self.check_layer(name)?;
        }
        let index = self.declaration.find(name)?;
        self.values[index] = self.declaration.parameters[index].accept(value)?;
        Ok(())
    }

    /// The position of the pass called `name`, or of the first if that is empty.
    pub fn find_pass(&self, name: &str) -> Result<usize> {
        self.passes.iter().position(|pass| name.is_empty() || pass.name == name).ok_or_else(|| {
            let names = || self.passes.iter().map(|pass| pass.name.as_str());
            let (owner, fields) = ("passes".into(), names().map(String::from).collect());
            Error::from(codes::UnknownField { owner, field: name.into(), fields })
                .with_expected(format!("a pass that the material's root declares, but found `{name}`"))
                .with_nearest(name, names())
        })
    }

    /// A root before its own values and state are laid over it.
    fn blank(declaration: &Arc<Declaration>, root: &Material) -> Result<Self> {
        let named = || root.passes.iter().filter(|pass| !pass.name.is_empty());
        if !(1..=Pass::MOST).contains(&named().count()) || named().any(|pass| pass.program.is_none()) {
            let wanted = format!("from 1 to {} passes, each with a shader", Pass::MOST);
            let found = format!("{} passes", named().count());
            return Err(codes::InvalidValue { field: "passes".into(), wanted, found }.into());
        }
        let values = declaration.parameters.iter().map(|&Parameter { ty, range: [least, most], .. }| match ty {
            ParameterType::Texture(_) => TextureSlot::default().into(),
            _ => MaterialValue::Numbers(vec![f32::from(ty == ParameterType::Color).max(least).min(most); ty.width()]),
        });
        let passes = named().map(|pass| Pass { name: pass.name.clone(), ..Pass::default() }).collect();
        Ok(Self { declaration: declaration.clone(), values: values.collect(), passes, layers: 0 })
    }
}
