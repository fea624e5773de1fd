//! The part of a material file that needs no shader compiler: its values, and the standard material's short forms.

use oriel_core::{
    Color, Guid, Handle, Result, Value,
    math::Vec2,
    schema::{Field, FieldType, Schema},
};

use super::Node;
use crate::{
    AlphaMode, Material, MaterialValue, Sampler, TexelChannel, TextureSlot, Wrap,
    material::{Declaration, Dimension, Parameter, ParameterType},
};

/// The standard material's name as a `parent`.
pub const STANDARD: &str = "builtin:standard";

/// Each alpha mode by its name in files.
pub const ALPHA_MODES: &[(&str, AlphaMode)] = &[
    ("opaque", AlphaMode::Opaque),
    ("mask", AlphaMode::Mask),
    ("blend", AlphaMode::Blend),
    ("add", AlphaMode::Add),
    ("multiply", AlphaMode::Multiply),
];

/// The members of a sampler file.
pub const SAMPLER_FIELDS: &[&str] = &["wrap", "nearest", "mipmaps", "anisotropy"];

/// What a name in a material must mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// A sampler.
    Sampler,
    /// A texture of this shape, and whether it holds data.
    Texture(Dimension, bool),
}

/// Finds the asset that a string names.
pub type Find<'a> = &'a mut dyn FnMut(&Node, Wanted) -> Result<Guid>;

/// The members that [`with_values`] reads.
pub fn fields() -> Vec<&'static str> {
    let standard = Declaration::layered().parameters.iter().map(|parameter| parameter.name.as_str());
    ["values", "alphaMode", "doubleSided", "unlit", "shadow"].into_iter().chain(standard).collect()
}

/// `material`, with the values that `file` gives. `declaration` is that of its root. The standard material's names may
/// stand beside `values` too.
pub fn with_values(mut material: Material, file: &Node, declaration: &Declaration, find: Find) -> Result<Material> {
    let standard = Declaration::layered();
    let declaration = if declaration.is_standard() { standard } else { declaration };
    let short = file.members()?.iter().filter(|member| standard.parameters.iter().any(|it| it.name == member.key()));
    let long = file.get("values").map_or(Ok(&[][..]), Node::members)?;
    if let Some(twice) = short.clone().find(|member| long.iter().any(|other| other.key() == member.key())) {
        return Err(twice.invalid("no value here, since `values` has one"));
    }
    for node in short.chain(long) {
        let index = declaration.find(node.key()).map_err(|error| node.blame(error))?;
        material = material.with_value(node.key(), value(node, &declaration.parameters[index], find)?);
    }
    if material.parent().is_none() && declaration == standard {
        material = unhide_maps(material);
    }
    if let Some(mode) = file.get("alphaMode") {
        material = material.with_alpha_mode(mode.choice(ALPHA_MODES)?);
    }
    if let Some(double_sided) = file.optional("doubleSided")? {
        material = material.with_double_sided(double_sided);
    }
    material = file.optional("shadow")?.into_iter().fold(material, Material::with_shadow);
    Ok(file.optional("unlit")?.into_iter().fold(material, Material::with_unlit))
}

/// A map multiplies its factor, whose default would hide it.
fn unhide_maps(mut material: Material) -> Material {
    for (map, factor, whole) in [
        ("baseColorMap", "baseColor", MaterialValue::from(Color::WHITE)),
        ("emissiveMap", "emissive", Color::WHITE.into()),
        ("metallicRoughnessMap", "metallic", 1.0.into()),
        ("metallicRoughnessMap", "roughness", 1.0.into()),
        ("clearcoatRoughnessMap", "clearcoatRoughness", 1.0.into()),
        ("sheenRoughnessMap", "sheenRoughness", 1.0.into()),
    ] {
        if !material.texture(map).texture.is_none() && material.numbers(factor).is_empty() {
            material = material.with_value(factor, whole);
        }
    }
    material
}

/// A value that `parameter` accepts.
pub fn value(node: &Node, parameter: &Parameter, find: Find) -> Result<MaterialValue> {
    let value = match parameter.ty {
        ParameterType::Texture(dimension) => slot(node, Wanted::Texture(dimension, parameter.linear), find)?.into(),
        ParameterType::Color => color(node)?.into(),
        ParameterType::Bool => node.read::<bool>()?.into(),
        ParameterType::F32 | ParameterType::I32 => node.read::<f32>()?.into(),
        _ => MaterialValue::Numbers(node.read()?),
    };
    parameter.accept(&value).map_err(|error| node.blame(error))
}

/// The sampler that an object's members describe.
pub fn sampler(node: &Node) -> Result<Sampler> {
    let mut sampler = Sampler::default();
    if let Some(wrap) = node.get("wrap") {
        let choose =
            |node: &Node| node.choice(&[("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror), ("clamp", Wrap::Clamp)]);
        let [u, v, w] = match wrap.items() {
            Ok([u, v]) => [choose(u)?, choose(v)?, Wrap::Repeat],
            Ok([u, v, w]) => [choose(u)?, choose(v)?, choose(w)?],
            _ => [choose(wrap)?; 3],
        };
        (sampler.wrap, sampler.wrap_depth) = ([u, v], w);
    }
    (sampler.nearest, sampler.mipmaps) = (node.or("nearest", false)?, node.or("mipmaps", true)?);
    if let Some(most) = node.get("anisotropy") {
        sampler.anisotropy = most.within(1..=16_u32)? as u8;
    }
    Ok(sampler)
}

fn color(node: &Node) -> Result<Color> {
    let schema = Schema::new("material").with_field(Field::new(node.key(), FieldType::Color));
    let canonical = schema.check(node.key(), &node.to_value(), &mut ()).map_err(|error| node.blame(error))?;
    Ok(serde_json::from_value(canonical).expect("a checked colour is four numbers"))
}

/// A texture's name alone, or an object that also says how to read it.
fn slot(node: &Node, wanted: Wanted, find: Find) -> Result<TextureSlot> {
    match node.scalar() {
        Some(Value::Null) => return Ok(TextureSlot::default()),
        Some(_) => return Ok(TextureSlot::new(Handle::new(find(node, wanted)?))),
        None => {}
    }
    let placing: &[&str] = match wanted {
        Wanted::Texture(Dimension::Flat | Dimension::Array, _) => {
            &["uvSet", "offset", "rotation", "scale", "physicalSize"]
        }
        _ => &[],
    };
    node.only(node.key(), &[&["texture", "sampler", "strength", "channel"], placing, SAMPLER_FIELDS].concat())?;
    let mut slot = TextureSlot::new(Handle::new(find(node.need("texture")?, wanted)?)).with_sampler(sampler(node)?);
    if let Some(name) = node.get("sampler") {
        if let Some(own) = SAMPLER_FIELDS.iter().find_map(|field| node.get(field)) {
            return Err(own.invalid("no value here, since `sampler` says how the texture is read"));
        }
        slot.sampler_asset = Handle::new(find(name, Wanted::Sampler)?);
    }
    if let Some(size) = node.get("physicalSize") {
        let sides = if size.scalar().is_some() { Vec2::splat(size.read()?) } else { Vec2::from_array(size.read()?) };
        let is_usable = sides.min_element() > 0.0 && sides.recip().is_finite();
        slot.physical_size = Some(is_usable.then_some(sides).ok_or_else(|| size.invalid("metres above 0"))?);
    }
    let channels =
        [("r", TexelChannel::Red), ("g", TexelChannel::Green), ("b", TexelChannel::Blue), ("a", TexelChannel::Alpha)];
    slot.channel = node.get("channel").map(|channel| channel.choice(&channels)).transpose()?;
    slot.uv_set = node.get("uvSet").map_or(Ok(0), |set| set.within(0..=1))?;
    slot.strength = node.or("strength", 1.0)?;
    slot.offset = node.or("offset", [0.0; 2])?.into();
    slot.rotation = node.or("rotation", 0.0)?;
    slot.scale = node.or("scale", [1.0; 2])?.into();
    Ok(slot)
}
