//! Pictures: PNG, JPEG, WebP and KTX2 become textures, and Radiance HDR and OpenEXR equirects, unless given a shape.
//!
//! Invariant: whatever is added can be drawn within WebGPU's default limits.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader, codecs::hdr::HdrDecoder};
use oriel_assets::{Equirect, TexelFormat, Texture, TextureShape, decode_image, texels};
use oriel_core::{Error, Handle, Result, Value, at_most, codes, json};

use super::{Import, compress, ktx2, malformed, missing, unsupported};
use crate::link::Target;

const LONGEST_SIDE: u64 = Texture::LONGEST_SIDE as u64;

pub fn import_texture(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let settings = &import.source.settings;
    let texture = cut(read_texture(bytes, settings.linear, true)?, settings.shape.unwrap_or_default())?;
    add_texture(import, "", &texture).map(drop)
}

pub fn import_radiance(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let image = decode(bytes, false)?.into_rgba32f();
    // The sun can pass the largest half float, and an infinity would spread through the filtered map.
    let halves: Vec<_> = image.iter().flat_map(|&value| texels::half(value.max(0.0) + 0.0).to_le_bytes()).collect();
    let texture = Texture::new(image.width(), image.height(), halves).with_format(TexelFormat::Rgba16Float);
    drop(image);
    if let Some(shape) = import.source.settings.shape {
        return add_texture(import, "", &cut(texture, shape)?).map(drop);
    }
    if import.source.settings.compress {
        let warning = unsupported("image", "compression for an equirect, which is left uncompressed");
        import.warn(warning.with_hint("remove `compression` from its sidecar, or give it a `shape`"));
    }
    let (size, mut equirect) = (drawable_size(import, &texture), Equirect::default());
    let facts = with_source_size(json!({}), &texture, size);
    let texture = if size == texture.level_size(0) { texture } else { texels::resized(&texture, size) };
    (equirect.width, equirect.height) = (texture.width, texture.height);
    equirect.texels = bytemuck::pod_collect_to_vec(&texture.data);
    import.add("", &equirect, facts).map(drop)
}

/// Gives one flat picture the shape that its sidecar asks for, then mipmaps.
fn cut(mut texture: Texture, shape: TextureShape) -> Result<Texture> {
    if texture.shape == TextureShape::Flat && shape != TextureShape::Flat {
        let (images, slices) = shape.counts();
        let (count, width, height, is_cube) =
            (images * slices, texture.width, texture.height, shape == TextureShape::Cube);
        if texture.levels > 1 || !height.is_multiple_of(count) || is_cube && height != width * count {
            let pictures = if is_cube { "squares" } else { "pictures" };
            let wanted = format!("{count} equal {pictures}, one under another, with no mipmaps");
            let error = malformed("image", format!("it is {width} by {height}, and its sidecar wants {wanted}"));
            return Err(error
                .with_expected(wanted)
                .with_hint("correct the image, or `shape` and `layers` in its sidecar"));
        }
        (texture.height, texture.shape) = (height / count, shape);
    }
    Ok(texture.with_mipmaps())
}

/// A texture that holds data. That must not be filtered as colour, so an sRGB image gets a linear copy.
pub fn as_data(import: &mut Import, target: &Target) -> Result<Handle<Texture>> {
    let Some(file) = &target.srgb_file else { return Ok(Handle::new(target.guid)) };
    let key = format!("texture/{}", target.guid);
    if !import.has(&key) {
        let bytes = import.read(file)?.ok_or_else(|| missing(file))?;
        add(import, &key, &cut(read_texture(&bytes, Some(true), true)?, target.shape)?, target.compressed)?;
    }
    Ok(import.handle(&key))
}

/// Whether the bytes start as an image that can be read does, whatever the file is called.
pub fn is_readable(bytes: &[u8]) -> bool {
    bytes.starts_with(ktx2::MARK) || image::guess_format(bytes).is_ok_and(|format| format.reading_enabled())
}

/// A texture with only the levels that its file has. Unless `linear` says otherwise, it is colour, or whatever a KTX2
/// file says. `upright` turns a photograph as its EXIF data asks, which models do not expect.
pub fn read_texture(bytes: &[u8], linear: Option<bool>, upright: bool) -> Result<Texture> {
    let texture = if bytes.starts_with(ktx2::MARK) {
        ktx2::read(bytes)?
    } else {
        let image = decode(bytes, upright)?.into_rgba8();
        Texture::new(image.width(), image.height(), image.into_raw())
    };
    let format = match (linear, texture.format) {
        (None, format) | (_, format @ TexelFormat::Rgba16Float) => format,
        (Some(true), _) => TexelFormat::Rgba8,
        (Some(false), _) => TexelFormat::Rgba8Srgb,
    };
    Ok(texture.with_format(format))
}

/// A model's texture, which is one image of eight bits a channel.
pub fn read_flat(bytes: &[u8], linear: bool) -> Result<Texture> {
    let texture = read_texture(bytes, Some(linear), false)?;
    if texture.shape != TextureShape::Flat || texture.format == TexelFormat::Rgba16Float {
        return Err(malformed("KTX2", "a model takes one flat image of eight bits a channel"));
    }
    Ok(texture)
}

/// How many bytes an image will unpack to, going by its header.
pub fn unpacked_size(bytes: &[u8]) -> u64 {
    if bytes.starts_with(ktx2::MARK) {
        return ktx2::unpacked_size(bytes);
    }
    let size = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .ok()
        .and_then(|reader| reader.into_dimensions().ok());
    size.map_or(0, |(width, height)| u64::from(width).min(LONGEST_SIDE) * u64::from(height).min(LONGEST_SIDE) * 16 / 3)
}

/// Adds an uncompressed texture, which is compressed if the source's sidecar says so.
pub fn add_texture(import: &mut Import, key: &str, texture: &Texture) -> Result<Handle<Texture>> {
    add(import, key, texture, import.source.settings.compress)
}

/// The size at which a texture can be drawn, with a warning if that is smaller.
fn drawable_size(import: &mut Import, texture: &Texture) -> [u32; 3] {
    let size = texels::drawable_size(texture);
    let [found, limit] = [texture.level_size(0), size].map(|sides| sides.into_iter().max().unwrap_or(0).into());
    if found > limit {
        let warning = Error::from(codes::LimitExceeded { what: "texels along a side".into(), found, limit });
        import.warn(warning.with_expected("an image that every GPU can draw, so this one was scaled down"));
    }
    size
}

/// An image's `width` and `height` are those of its source.
fn with_source_size(mut facts: Value, source: &Texture, cooked: [u32; 3]) -> Value {
    (facts["width"], facts["height"]) = (source.width.into(), source.height.into());
    if cooked != source.level_size(0) {
        facts["cookedSize"] = cooked[..2].into();
    }
    facts
}

fn add(import: &mut Import, key: &str, original: &Texture, mut compressed: bool) -> Result<Handle<Texture>> {
    if let Some(obstacle) = compressed.then(|| compress::obstacle(original)).flatten() {
        let warning = unsupported("image", format!("compression for {obstacle}, which is left uncompressed"));
        import.warn(warning.with_hint("remove `compression` from its sidecar"));
        compressed = false;
    }
    let mut size = drawable_size(import, original);
    if compressed {
        // WebGPU takes only whole blocks. Stretching, unlike padding, keeps UVs and wrapping right.
        size[..2].iter_mut().for_each(|side| *side = side.next_multiple_of(4));
    }
    let resized = (size != original.level_size(0)).then(|| texels::resized(original, size));
    let texture = resized.as_ref().unwrap_or(original);
    let blocks = compressed.then(|| compress::compressed(texture));
    let texture = blocks.as_ref().unwrap_or(texture);

    let facts = with_source_size(texels::facts(texture), original, size);
    import.add(key, texture, facts)
}

fn decode(bytes: &[u8], upright: bool) -> Result<DynamicImage> {
    // Some programs start a Radiance file with `#?RGBE`, which the strict reader refuses.
    if !bytes.starts_with(b"#?") {
        return decode_image(bytes, upright);
    }
    let decoder = HdrDecoder::new_nonstrict(bytes).map_err(|error| malformed("HDR", error))?;
    let (width, height) = decoder.dimensions();
    at_most("texels along a side", width.max(height), LONGEST_SIDE)?;
    if width == 0 || height == 0 {
        return Err(malformed("HDR", "it has no pixels"));
    }
    DynamicImage::from_decoder(decoder).map_err(|error| malformed("HDR", error))
}
