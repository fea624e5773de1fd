//! `NAME.material.json`: a metal-rough material, written by hand.

use oriel_assets::{AlphaMode, Material, Texture, TextureSlot, Wrap};
use oriel_core::{
    Asset, Color, Handle, Result, Value,
    schema::{Field, FieldType, Schema},
};

use super::{Import, image};
use crate::{Node, link::Linker};

const FIELDS: &[&str] = &[
    "baseColor",
    "metallic",
    "roughness",
    "emissive",
    "alphaMode",
    "alphaCutoff",
    "doubleSided",
    "unlit",
    "baseColorMap",
    "metallicRoughnessMap",
    "normalMap",
    "occlusionMap",
    "emissiveMap",
];

pub fn import(import: &mut Import, bytes: &[u8], linker: &mut Linker) -> Result<()> {
    let root = Node::parse_own(bytes, &import.source.shown, "material", FIELDS)?;
    let mut material = Material::default();
    for node in root.members()? {
        let mut map = |linear| slot(import, linker, node, linear);
        match node.key() {
            "baseColor" => material.base_color = color(node)?,
            "metallic" => material.metallic = node.within(0.0..=1.0)?,
            "roughness" => material.roughness = node.within(0.0..=1.0)?,
            "emissive" => material.emissive = color(node)?,
            "alphaMode" => {
                let modes = [("opaque", AlphaMode::Opaque), ("mask", AlphaMode::Mask), ("blend", AlphaMode::Blend)];
                material.alpha_mode = node.choice(&modes)?;
            }
            "alphaCutoff" => material.alpha_cutoff = node.within(0.0..=1.0)?,
            "doubleSided" => material.double_sided = node.read()?,
            "unlit" => material.unlit = node.read()?,
            "baseColorMap" => material.base_color_map = map(false)?,
            "metallicRoughnessMap" => material.metallic_roughness_map = map(true)?,
            "normalMap" => material.normal_map = map(true)?,
            "occlusionMap" => material.occlusion_map = map(true)?,
            "emissiveMap" => material.emissive_map = map(false)?,
            _ => {}
        }
    }
    // A map multiplies its factor, and the default of these two would hide it.
    if root.get("emissive").is_none() && root.get("emissiveMap").is_some() {
        material.emissive = Color::WHITE;
    }
    if root.get("baseColor").is_none() && root.get("baseColorMap").is_some() {
        material.base_color = Color::WHITE;
    }
    if root.get("metallicRoughnessMap").is_some() {
        (material.metallic, material.roughness) = (root.or("metallic", 1.0)?, root.or("roughness", 1.0)?);
    }
    import.add("", &material, Value::Null).map(drop)
}

fn color(node: &Node) -> Result<Color> {
    let schema =
        Schema::new("material").with_field(Field::new(node.key(), FieldType::Color).with_range(Some(0.0), None));
    let canonical = schema.check(node.key(), &node.to_value(), &mut ()).map_err(|error| node.blame(error))?;
    Ok(serde_json::from_value(canonical).expect("a checked colour is four numbers"))
}

/// A texture's name alone, or an object that also says how to read it.
fn slot(import: &mut Import, linker: &mut Linker, node: &Node, linear: bool) -> Result<TextureSlot> {
    let mut slot = TextureSlot::default();
    let name = match node.scalar() {
        Some(Value::Null) => return Ok(slot),
        Some(_) => node,
        None => {
            node.only(node.key(), &["texture", "uvSet", "strength", "offset", "rotation", "scale", "wrap", "nearest"])?;
            node.need("texture")?
        }
    };
    let target = linker.asset(name.read()?, Texture::KIND, &name.place())?;
    if target.shape != oriel_assets::TextureShape::Flat {
        return Err(name.invalid("a texture of one flat image"));
    }
    slot.texture = if linear {
        image::as_data(import, &target).map_err(|error| name.blame(error))?
    } else {
        Handle::new(target.guid)
    };
    if let Some(set) = node.get("uvSet") {
        slot.uv_set = set.within(0..=1)?;
    }
    if let Some(wrap) = node.get("wrap") {
        let choose =
            |node: &Node| node.choice(&[("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror), ("clamp", Wrap::Clamp)]);
        slot.sampler.wrap = if let Ok([u, v]) = wrap.items() { [choose(u)?, choose(v)?] } else { [choose(wrap)?; 2] };
    }
    slot.sampler.nearest = node.or("nearest", false)?;
    slot.strength = node.or("strength", 1.0)?;
    slot.offset = node.or("offset", [0.0; 2])?.into();
    slot.rotation = node.or("rotation", 0.0)?;
    slot.scale = node.or("scale", [1.0; 2])?.into();
    Ok(slot)
}
