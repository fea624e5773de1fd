//! Materials, and the textures that they use.
//!
//! Invariant: an image is cooked once for each colour space that it is used in, and not at all if it is unused.

use std::{borrow::Cow, collections::BTreeSet};

use oriel_assets::{AlphaMode, Material, TextureSlot, Wrap};
use oriel_core::{Code, Color, Handle, Result, Value};
use rayon::prelude::*;

use super::{Document, FORMAT, buffers::read_uri, extension, position};
use crate::{
    Node,
    import::{Import, image, missing, unsupported},
};

/// A material that has been added to the import.
#[derive(Clone, Copy)]
pub struct Imported {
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
        let material = reader.material(node)?;
        let handle = reader.import.add(&format!("material/{key}"), &material, Value::Null)?;
        imported.push(Imported { handle, normal_uv_set: material.normal_map.uv_set });
    }
    reader.cook_textures()?;
    Ok(imported)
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
        let mut material = fallback();
        if let Some(pbr) = node.get("pbrMetallicRoughness") {
            material.base_color = pbr.or("baseColorFactor", [1.0; 4])?.into();
            material.metallic = pbr.or("metallicFactor", 1.0f32)?.clamp(0.0, 1.0);
            material.roughness = pbr.or("roughnessFactor", 1.0f32)?.clamp(0.0, 1.0);
            material.base_color_map = self.slot(pbr.get("baseColorTexture"), false)?;
            material.metallic_roughness_map = self.slot(pbr.get("metallicRoughnessTexture"), true)?;
        }
        let strength = extension(node, "KHR_materials_emissive_strength").map(|node| node.or("emissiveStrength", 1.0));
        let strength: f32 = strength.transpose()?.unwrap_or(1.0);
        let [red, green, blue] = node.or("emissiveFactor", [0.0; 3])?.map(|part| part * strength);
        material.emissive = Color::rgb(red, green, blue);
        material.emissive_map = self.slot(node.get("emissiveTexture"), false)?;
        material.normal_map = self.slot(node.get("normalTexture"), true)?;
        material.occlusion_map = self.slot(node.get("occlusionTexture"), true)?;
        if let Some(mode) = node.get("alphaMode") {
            let modes = [("OPAQUE", AlphaMode::Opaque), ("MASK", AlphaMode::Mask), ("BLEND", AlphaMode::Blend)];
            material.alpha_mode = mode.choice(&modes)?;
        }
        material.alpha_cutoff = node.or("alphaCutoff", 0.5)?;
        material.double_sided = node.or("doubleSided", false)?;
        material.unlit = extension(node, "KHR_materials_unlit").is_some();
        Ok(material)
    }

    fn slot(&mut self, info: Option<&Node>, linear: bool) -> Result<TextureSlot> {
        let mut slot = TextureSlot::default();
        let Some(info) = info else { return Ok(slot) };
        let texture = self.document.follow("textures", info.need("index")?)?;
        let sources = [Some(texture), extension(texture, "EXT_texture_webp")];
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
                Some(uri) => match read_uri(self.import, uri).transpose() {
                    Some(Ok(bytes)) => Some(bytes.into()),
                    Some(Err(error)) if error.code != Code::ReferenceOutside => return Err(error),
                    absent => {
                        self.import.warn(absent.and_then(Result::err).unwrap_or(uri.blame(missing(uri.read()?))));
                        None
                    }
                },
            });
        }
        Ok(matches!(self.bytes[image], Some(Some(_))))
    }

    fn cook_textures(self) -> Result<()> {
        let bytes = |image: usize| self.bytes[image].as_ref().and_then(Option::as_deref).unwrap_or_default();
        self.import.spend(self.wanted.iter().map(|&(image, _)| image::unpacked_size(bytes(image))).sum())?;
        let textures: Vec<_> =
            self.wanted.par_iter().map(|&(image, linear)| image::decode_texture(bytes(image), linear)).collect();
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
