//! The many shading models of FBX and MTL, as ufbx maps them to metal-rough.

use std::collections::BTreeMap;

use oriel_assets::{AlphaMode, Material, Texture, TextureSlot, Wrap};
use oriel_core::{
    Color, Handle, Result, json,
    math::{Vec2, vec2},
};
use ufbx::{MaterialMap, Scene, WrapMode};

use crate::import::{Import, file_name, image, keys::Keys, model::within, unsupported};

/// A material's key and handle.
pub type Imported = (String, Handle<Material>);

pub fn import_all(import: &mut Import, scene: &Scene) -> Result<Vec<Imported>> {
    let (mut reader, mut keys) = (Reader { import, keys: Keys::default(), textures: BTreeMap::new() }, Keys::default());
    let imported = scene.materials.iter().map(|written| {
        let (key, material) = (keys.next(&written.element.name), reader.material(written)?);
        let handle = reader.import.add(&format!("material/{key}"), &material, json!({}))?;
        Ok((key, handle))
    });
    imported.collect()
}

struct Reader<'a, 'b> {
    import: &'a mut Import<'b>,
    keys: Keys,
    /// By file, and whether as linear data.
    textures: BTreeMap<(u32, bool), Handle<Texture>>,
}

fn value(map: &MaterialMap, default: f32) -> f32 {
    if map.has_value { within(map.value_vec4.x as f32, 0.0, 1e6) } else { default }
}

/// A texture takes the place of its colour.
fn color(map: &MaterialMap, factor: &MaterialMap, slot: &TextureSlot, default: Color) -> Color {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let [red, green, blue] = match (slot.texture.is_none(), map.has_value) {
        (false, _) => [1.0; 3],
        (_, true) => [x, y, z].map(|part| within(part as f32, 0.0, 1e6) * value(factor, 1.0)),
        _ => return default,
    };
    Color::rgb(red, green, blue)
}

impl Reader<'_, '_> {
    fn material(&mut self, written: &ufbx::Material) -> Result<Material> {
        let (pbr, mut material) = (&written.pbr, Material::default());
        material.base_color_map = self.slot(&pbr.base_color, false)?;
        material.emissive_map = self.slot(&pbr.emission_color, false)?;
        material.normal_map = self.slot(&pbr.normal_map, true)?;
        material.occlusion_map = self.slot(&pbr.ambient_occlusion, true)?;
        let opacity = written.element.props.find_prop("Opacity").map_or(1.0, |prop| prop.value_vec4.x as f32);
        let alpha = value(&pbr.opacity, opacity);
        material.base_color = color(&pbr.base_color, &pbr.base_factor, &material.base_color_map, material.base_color);
        material.base_color.a = within(alpha, 0.0, 1.0);
        material.emissive = color(&pbr.emission_color, &pbr.emission_factor, &material.emissive_map, Color::BLACK);
        material.metallic = value(&pbr.metalness, 0.0).min(1.0);
        material.roughness = value(&pbr.roughness, material.roughness).min(1.0);
        material.double_sided = written.features.double_sided.enabled;

        let file = |map: &MaterialMap| map.texture.as_ref().map(|texture| texture.file_index);
        let see_through = file(&pbr.opacity).or(file(&pbr.transmission_color));
        if alpha < 1.0 || see_through.is_some() && see_through == file(&pbr.base_color) {
            material.alpha_mode = AlphaMode::Blend;
        }
        // A grey roughness map serves as it is while there is no metal for its blue channel to scale.
        if file(&pbr.metalness).is_none() && material.metallic == 0.0 {
            material.metallic_roughness_map = self.slot(&pbr.roughness, true)?;
            material.roughness =
                if material.metallic_roughness_map.texture.is_none() { material.roughness } else { 1.0 };
        } else if file(&pbr.metalness).or(file(&pbr.roughness)).is_some() {
            self.import.warn(unsupported("model", "separate maps for metal and roughness, which are left out"));
        }
        if see_through.is_some() && see_through != file(&pbr.base_color) {
            self.import.warn(unsupported("model", "a separate map for opacity, which is left out"));
        }
        Ok(material)
    }

    fn slot(&mut self, map: &MaterialMap, linear: bool) -> Result<TextureSlot> {
        let mut slot = TextureSlot::default();
        let Some(texture) = map.texture.as_ref().and_then(|texture| texture.file_textures.first()) else {
            return Ok(slot);
        };
        let id = (texture.file_index, linear);
        if !self.textures.contains_key(&id) {
            let handle = self.texture(texture, linear)?;
            self.textures.insert(id, handle);
        }
        slot.texture = self.textures[&id];
        let wrap = |mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        slot.sampler.wrap = [wrap(texture.wrap_u), wrap(texture.wrap_v)];
        let ufbx::Transform { translation, scale, .. } = texture.uv_transform;
        let (offset, scale) = (vec2(translation.x as f32, translation.y as f32), vec2(scale.x as f32, scale.y as f32));
        if texture.has_uv_transform && offset.is_finite() && scale.is_finite() {
            // V is counted from the top here.
            (slot.offset, slot.scale) = (Vec2::new(offset.x, 1.0 - scale.y - offset.y), scale);
        }
        Ok(slot)
    }

    fn texture(&mut self, texture: &ufbx::Texture, linear: bool) -> Result<Handle<Texture>> {
        let names = [&texture.relative_filename, &texture.filename, &texture.absolute_filename];
        let path: &str = names.into_iter().find(|name| !name.is_empty()).map_or("", |name| name);
        let embedded = (!texture.content.is_empty()).then(|| texture.content.to_vec());
        // The folders in a path are those of the artist's machine, more often than not.
        let bytes =
            if embedded.is_some() { embedded } else { self.import.read_optional(&[path, file_name(path)], None)? };
        let Some(bytes) = bytes else { return Ok(Handle::NONE) };
        if !image::is_readable(&bytes) {
            self.import.warn(unsupported("image", format!("the format of `{path}`, which is left out")));
            return Ok(Handle::NONE);
        }
        self.import.spend(image::unpacked_size(&bytes))?;
        let decoded = image::decode_texture(&bytes, linear).map_err(|error| error.in_file(path))?;
        let key = format!("texture/{}{}", self.keys.next(file_name(path)), if linear { "@linear" } else { "" });
        image::add_texture(self.import, &key, &decoded)
    }
}
