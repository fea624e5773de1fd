//! Materials, and the textures that they use.
//!
//! Invariant: an image is cooked once for each colour space that it is used in, and not at all if it is unused.

use std::{borrow::Cow, collections::BTreeSet};

use oriel_assets::{
    AlphaMode, Material, MaterialLayer, MaterialLayers, MaterialValue, Texture, TextureSlot, Wrap,
    material::{Layer, Member},
};
use oriel_core::{Color, Handle, Result, json};
use rayon::prelude::*;

use super::{Document, FORMAT, buffers::read_uri, extension, position};
use crate::{
    Node,
    import::{Import, image, material::of_standard, unsupported},
};

/// A material that has been added to the import.
pub struct Imported {
    pub key: String,
    pub handle: Handle<Material>,
    /// The UV set that tangents follow.
    pub normal_uv_set: u32,
}

/// What glTF gives a primitive that names no material.
pub fn fallback() -> Material {
    Material::default().with_base_color(Color::WHITE).with_metallic(1.0).with_roughness(1.0)
}

pub fn import_all(import: &mut Import, document: &Document) -> Result<Vec<Imported>> {
    let images = document.keyed("images")?;
    let bytes = images.iter().map(|_| None).collect();
    let mut reader = Reader { import, document, images, bytes, wanted: BTreeSet::new() };
    let mut imported = Vec::new();
    for (key, node) in document.keyed("materials")? {
        let (base, layers) = (reader.material(node)?, reader.layers(node)?);
        let material = with_layers(base, &layers);
        let names = Vec::from_iter(layers.layers.keys().map(String::as_str));
        let add_layers = || reader.import.add(&format!("layers/{key}"), &layers, json!({}));
        let related = (!names.is_empty()).then(add_layers).transpose()?;
        let handle = reader.import.add(&format!("material/{key}"), &material, of_standard(&material, &names)?)?;
        reader.import.relate("layers", Vec::from_iter(related.map(Handle::guid)));
        imported.push(Imported { key, handle, normal_uv_set: material.texture("normalMap").uv_set });
    }
    reader.cook_textures()?;
    Ok(imported)
}

/// `material`, with those of its extensions that are drawn and have an effect.
fn with_layers(mut material: Material, given: &MaterialLayers) -> Material {
    for layer in Layer::ALL {
        let Some(MaterialLayer { numbers, maps, .. }) = given.layers.get(layer.name) else { continue };
        let value = |&(name, key, member): &(&'static str, &str, Member)| {
            let number = |at: usize, default: f32| *numbers.get(key).and_then(|all| all.get(at)).unwrap_or(&default);
            let value: MaterialValue = match member {
                // glTF spells an endless index of refraction as 0.
                Member::Number(default, _, most) if name == "ior" && number(0, default) == 0.0 => most.into(),
                Member::Number(default, least, most) => number(0, default).clamp(least, most).into(),
                Member::Tint(grey) => {
                    MaterialValue::Numbers([0, 1, 2].map(|at| number(at, grey).clamp(0.0, f32::MAX)).into())
                }
                Member::ColorMap | Member::DataMap => maps.get(key).copied().unwrap_or_default().into(),
            };
            (name, value)
        };
        let is_idle = match layer.name {
            "specular" => false,
            "volume" if material.numbers("transmission").is_empty() => true,
            _ => value(&layer.members[0]).1.numbers().iter().all(|&number| number == 0.0),
        };
        if !is_idle {
            let values = layer.members.iter().map(value);
            material = values.fold(material, |material, (name, value)| material.with_value(name, value));
        }
    }
    material
}

struct Reader<'a, 'b> {
    import: &'a mut Import<'b>,
    document: &'a Document<'a>,
    images: Vec<(String, &'a Node)>,
    /// By image: None until it is asked for, then None inside if its file is missing.
    bytes: Vec<Option<Option<Cow<'a, [u8]>>>>,
    /// Images, and whether as linear data.
    wanted: BTreeSet<(usize, bool)>,
}

impl Reader<'_, '_> {
    fn material(&mut self, node: &Node) -> Result<Material> {
        let color = |parts: [f32; 4]| Color::from(parts.map(|part| part.clamp(0.0, f32::MAX)));
        let mut material = fallback();
        if let Some(pbr) = node.get("pbrMetallicRoughness") {
            material = material
                .with_base_color(color(pbr.or("baseColorFactor", [1.0; 4])?))
                .with_metallic(pbr.or("metallicFactor", 1.0f32)?.clamp(0.0, 1.0))
                .with_roughness(pbr.or("roughnessFactor", 1.0f32)?.clamp(0.0, 1.0))
                .with_base_color_map(self.slot(pbr.get("baseColorTexture"), false)?)
                .with_metallic_roughness_map(self.slot(pbr.get("metallicRoughnessTexture"), true)?);
        } else if let Some(old) = extension(node, "KHR_materials_pbrSpecularGlossiness") {
            material = material
                .with_base_color(color(old.or("diffuseFactor", [1.0; 4])?))
                .with_base_color_map(self.slot(old.get("diffuseTexture"), false)?)
                .with_metallic(0.0)
                .with_roughness(1.0 - old.or("glossinessFactor", 1.0f32)?.clamp(0.0, 1.0));
        }
        let strength = extension(node, "KHR_materials_emissive_strength").map(|node| node.or("emissiveStrength", 1.0));
        let strength: f32 = strength.transpose()?.unwrap_or(1.0);
        let [red, green, blue] = node.or("emissiveFactor", [0.0; 3])?.map(|part| part * strength);
        let modes = [("OPAQUE", AlphaMode::Opaque), ("MASK", AlphaMode::Mask), ("BLEND", AlphaMode::Blend)];
        Ok(material
            .with_emissive(color([red, green, blue, 1.0]))
            .with_emissive_map(self.slot(node.get("emissiveTexture"), false)?)
            .with_normal_map(self.slot(node.get("normalTexture"), true)?)
            .with_occlusion_map(self.slot(node.get("occlusionTexture"), true)?)
            .with_alpha_mode(node.get("alphaMode").map_or(Ok(AlphaMode::Opaque), |mode| mode.choice(&modes))?)
            .with_alpha_cutoff(node.or("alphaCutoff", 0.5f32)?.max(0.0))
            .with_double_sided(node.or("doubleSided", false)?)
            .with_unlit(extension(node, "KHR_materials_unlit").is_some()))
    }

    /// Every member of the material extensions that the base has no place for.
    fn layers(&mut self, node: &Node) -> Result<MaterialLayers> {
        let mut all = MaterialLayers::default();
        for extension in node.get("extensions").map_or(Ok(&[][..]), Node::members)? {
            let name =
                extension.key().strip_prefix("KHR_materials_").filter(|_| super::EXTENSIONS.contains(&extension.key()));
            let Some(name) = name.filter(|name| !["unlit", "emissive_strength"].contains(name)) else { continue };
            let mut layer = MaterialLayer::default();
            for member in extension.members()? {
                let key = member.key();
                if key.ends_with("Texture") {
                    let color = key.ends_with("ColorTexture") || name == "pbrSpecularGlossiness";
                    layer.maps.insert(key.into(), self.slot(extension.get(key), !color)?);
                } else if let Ok(numbers) = member.read().map(|number| vec![number]).or_else(|_| member.read()) {
                    layer.numbers.insert(key.into(), numbers);
                }
            }
            all.layers.insert(name.into(), layer);
        }
        Ok(all)
    }

    fn slot(&mut self, info: Option<&Node>, linear: bool) -> Result<TextureSlot> {
        let mut slot = TextureSlot::default();
        let Some(info) = info else { return Ok(slot) };
        let texture = self.document.follow("textures", info.need("index")?)?;
        let sources = [Some(texture), extension(texture, "EXT_texture_webp"), extension(texture, "KHR_texture_basisu")];
        let Some(source) = sources.into_iter().find_map(|owner| owner?.get("source")) else {
            self.import.warn(texture.blame(unsupported(FORMAT, "a texture with no image that can be read")));
            return Ok(slot);
        };
        let image = position(&self.images, source)?;
        if !self.load(image)? {
            return Ok(slot);
        }
        self.wanted.insert((image, linear));
        slot.texture = self.import.handle(&self.key(image, linear));
        slot.uv_set = info.or("texCoord", 0)?;
        slot.strength = info.or("scale", info.or("strength", 1.0)?)?;
        if let Some(transform) = extension(info, "KHR_texture_transform") {
            slot.offset = transform.or("offset", [0.0; 2])?.into();
            slot.rotation = transform.or("rotation", 0.0)?;
            slot.scale = transform.or("scale", [1.0; 2])?.into();
            slot.uv_set = transform.or("texCoord", slot.uv_set)?;
        }
        if slot.uv_set > 1 {
            self.import.warn(info.blame(unsupported(FORMAT, format!("UV set {}; set 0 is used", slot.uv_set))));
            slot.uv_set = 0;
        }
        if let Some(index) = texture.get("sampler") {
            let sampler = self.document.follow("samplers", index)?;
            slot.sampler.wrap = [wrap(sampler.get("wrapS"))?, wrap(sampler.get("wrapT"))?];
            slot.sampler.nearest = sampler.optional("magFilter")? == Some(9728u32);
            slot.sampler.mipmaps = !matches!(sampler.optional("minFilter")?, Some(9728u32 | 9729));
        }
        Ok(slot)
    }

    fn key(&self, image: usize, linear: bool) -> String {
        format!("texture/{}{}", self.images[image].0, if linear { "@linear" } else { "" })
    }

    /// Fetches an image's bytes, and says whether there are any.
    fn load(&mut self, image: usize) -> Result<bool> {
        let node = self.images[image].1;
        if self.bytes[image].is_none() {
            self.bytes[image] = Some(match node.get("uri") {
                None => Some(self.document.view(node.need("bufferView")?)?.0.into()),
                Some(uri) if uri.read::<&str>()?.starts_with("data:") => read_uri(self.import, uri)?.map(Cow::from),
                Some(uri) => self.import.read_optional(&[uri.read()?], Some(uri.place()))?.map(Cow::from),
            });
        }
        Ok(matches!(self.bytes[image], Some(Some(_))))
    }

    fn cook_textures(self) -> Result<()> {
        let bytes = |image: usize| self.bytes[image].as_ref().and_then(Option::as_deref).unwrap_or_default();
        self.import.spend(self.wanted.iter().map(|&(image, _)| image::unpacked_size(bytes(image))).sum())?;
        let textures: Vec<_> = self
            .wanted
            .par_iter()
            .map(|&(image, linear)| image::read_flat(bytes(image), linear).map(Texture::with_mipmaps))
            .collect();
        for (&(image, linear), texture) in self.wanted.iter().zip(textures) {
            let (name, node) = &self.images[image];
            let texture = texture.map_err(|error| {
                let expected = format!("{} as the image `{name}`", error.expected);
                node.blame(error.with_expected(expected))
            })?;
            let key = self.key(image, linear);
            image::add_texture(self.import, &key, &texture)?;
        }
        Ok(())
    }
}

fn wrap(node: Option<&Node>) -> Result<Wrap> {
    let Some(node) = node else { return Ok(Wrap::Repeat) };
    match node.read::<u32>()? {
        10497 => Ok(Wrap::Repeat),
        33648 => Ok(Wrap::Mirror),
        33071 => Ok(Wrap::Clamp),
        _ => Err(node.invalid("10497, 33648 or 33071")),
    }
}
