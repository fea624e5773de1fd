//! The many shading models of FBX and MTL, as ufbx maps them to metal-rough.

use std::collections::BTreeMap;

use oriel_assets::{AlphaMode, Material, TexelFormat, Texture, TextureSlot, Wrap};
use oriel_core::{Color, Handle, Result, math::vec2};
use ufbx::{MaterialMap, Scene, WrapMode};

use crate::{
    import::{Import, image, keys::Keys, material::of_standard, model::within, unsupported},
    references::{decoded_name, file_name},
};

/// A material's key and handle.
pub type Imported = (String, Handle<Material>);

pub fn import_all(import: &mut Import, scene: &Scene) -> Result<Vec<Imported>> {
    let (mut reader, mut keys) = (Reader { import, keys: Keys::default(), textures: BTreeMap::new() }, Keys::default());
    let imported = scene.materials.iter().map(|written| {
        let (key, material) = (keys.next(&written.element.name), reader.material(written)?);
        let handle = reader.import.add(&format!("material/{key}"), &material, of_standard(&material, &[])?)?;
        Ok((key, handle))
    });
    imported.collect()
}

struct Reader<'a, 'b> {
    import: &'a mut Import<'b>,
    keys: Keys,
    /// By its file, or its two files if it is packed, and whether as linear data.
    textures: BTreeMap<([Option<u32>; 2], bool), Handle<Texture>>,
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
        let pbr = &written.pbr;
        let (base_map, emissive_map) = (self.slot(&pbr.base_color, false)?, self.slot(&pbr.emission_color, false)?);
        let (normal_map, occlusion_map) = (self.slot(&pbr.normal_map, true)?, self.slot(&pbr.ambient_occlusion, true)?);
        let opacity = written.element.props.find_prop("Opacity").map_or(1.0, |prop| prop.value_vec4.x as f32);
        let mut alpha = value(&pbr.opacity, opacity);
        // Some exporters write 0 where they mean opaque, and nobody models what cannot be seen.
        if alpha <= 0.0 {
            let name = &written.element.name;
            self.import.warn(unsupported("model", format!("an opacity of 0 for `{name}`, which is taken as opaque")));
            alpha = 1.0;
        }
        let file = |map: &MaterialMap| map.texture.as_ref().map(|texture| texture.file_index);
        let see_through = file(&pbr.opacity).or(file(&pbr.transmission_color));
        let blends = alpha < 1.0 || see_through.is_some() && see_through == file(&pbr.base_color);
        let packed = self.metal_rough(&pbr.roughness, &pbr.metalness)?;
        let factor = |map, default| match file(map) {
            Some(_) if !packed.texture.is_none() => 1.0,
            _ => value(map, default).min(1.0),
        };
        if see_through.is_some() && see_through != file(&pbr.base_color) {
            self.import.warn(unsupported("model", "a separate map for opacity, which is left out"));
        }
        let base_color = color(&pbr.base_color, &pbr.base_factor, &base_map, Color::rgb(0.8, 0.8, 0.8));
        Ok(Material::default()
            .with_base_color(base_color.with_alpha(within(alpha, 0.0, 1.0)))
            .with_emissive(color(&pbr.emission_color, &pbr.emission_factor, &emissive_map, Color::BLACK))
            .with_metallic(factor(&pbr.metalness, 0.0))
            .with_roughness(factor(&pbr.roughness, 0.5))
            .with_base_color_map(base_map)
            .with_emissive_map(emissive_map)
            .with_normal_map(normal_map)
            .with_occlusion_map(occlusion_map)
            .with_metallic_roughness_map(packed)
            .with_alpha_mode(if blends { AlphaMode::Blend } else { AlphaMode::Opaque })
            .with_double_sided(written.features.double_sided.enabled))
    }

    fn slot(&mut self, map: &MaterialMap, linear: bool) -> Result<TextureSlot> {
        let Some(file) = file_of(map) else { return Ok(TextureSlot::default()) };
        let id = ([Some(file.file_index), None], linear);
        if !self.textures.contains_key(&id) {
            let texture = self.read(file, linear)?;
            self.add(id, file, texture)?;
        }
        Ok(placed(self.textures[&id], file))
    }

    /// Packs two grey maps into the green and the blue of one. It has neither if either is missing.
    fn metal_rough(&mut self, roughness: &MaterialMap, metalness: &MaterialMap) -> Result<TextureSlot> {
        let files = [file_of(roughness), file_of(metalness)];
        let Some(first) = files[0].or(files[1]) else { return Ok(TextureSlot::default()) };
        let id = (files.map(|file| Some(file.map_or(u32::MAX, |file| file.file_index))), true);
        if !self.textures.contains_key(&id) {
            let white = || Ok(Some(Texture::new(1, 1, [255; 4])));
            let [green, blue] = files.map(|file| file.map_or_else(white, |file| self.read(file, true)));
            let packed = green?.zip(blue?).map(|(green, blue)| {
                let (width, height) = (green.width.max(blue.width), green.height.max(blue.height));
                let at = |map: &Texture, x: u32, y: u32| {
                    map.data[(y * map.height / height * map.width + x * map.width / width) as usize * 4]
                };
                let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
                let texels: Vec<_> = places.flat_map(|(x, y)| [255, at(&green, x, y), at(&blue, x, y), 255]).collect();
                Texture::new(width, height, texels).with_format(TexelFormat::Rgba8)
            });
            self.add(id, first, packed)?;
        }
        Ok(placed(self.textures[&id], first))
    }

    fn add(&mut self, id: ([Option<u32>; 2], bool), file: &ufbx::Texture, texture: Option<Texture>) -> Result<()> {
        let mut handle = Handle::NONE;
        if let Some(texture) = texture {
            let key =
                format!("texture/{}{}", self.keys.next(&decoded_name(path(file))), if id.1 { "@linear" } else { "" });
            handle = image::add_texture(self.import, &key, &texture.with_mipmaps())?;
        }
        self.textures.insert(id, handle);
        Ok(())
    }

    /// None, after a warning, if it is missing or of a format that is not read.
    fn read(&mut self, file: &ufbx::Texture, linear: bool) -> Result<Option<Texture>> {
        let (path, embedded) = (path(file), (!file.content.is_empty()).then(|| file.content.to_vec()));
        // The folders in a path are those of the artist's machine, more often than not.
        let bytes =
            if embedded.is_some() { embedded } else { self.import.read_optional(&[path, file_name(path)], None)? };
        let Some(bytes) = bytes else { return Ok(None) };
        if !image::is_readable(&bytes) {
            self.import.warn(unsupported("image", format!("the format of `{path}`, which is left out")));
            return Ok(None);
        }
        self.import.spend(image::unpacked_size(&bytes))?;
        image::read_flat(&bytes, linear).map(Some).map_err(|error| error.in_file(path))
    }
}

fn file_of(map: &MaterialMap) -> Option<&ufbx::Texture> {
    Some(map.texture.as_ref()?.file_textures.first()?)
}

fn path(file: &ufbx::Texture) -> &str {
    let names = [&file.relative_filename, &file.filename, &file.absolute_filename];
    names.into_iter().find(|name| !name.is_empty()).map_or("", |name| name)
}

/// A slot with the wrapping and the UV transform of `file`.
fn placed(texture: Handle<Texture>, file: &ufbx::Texture) -> TextureSlot {
    let mut slot = TextureSlot::default();
    slot.texture = texture;
    let wrap = |mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
    slot.sampler.wrap = [wrap(file.wrap_u), wrap(file.wrap_v)];
    let [offset, scale] =
        [file.uv_transform.translation, file.uv_transform.scale].map(|it| vec2(it.x as f32, it.y as f32));
    if file.has_uv_transform && offset.is_finite() && scale.is_finite() {
        // V is counted from the top here.
        (slot.offset, slot.scale) = (vec2(offset.x, 1.0 - scale.y - offset.y), scale);
    }
    slot
}
