//! The pictures of an exact frame.
//!
//! Invariant: only an exact frame draws to these textures, so they can be read however many frames follow it.

use half::f16;
use oriel_core::Result;
use oriel_gpu::{Gpu, Texture, TextureDesc, TextureFormat, TextureUsages};

use crate::passes::radiance_desc;

/// A picture as a display shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// Its width in pixels.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// sRGB with straight alpha, top row first.
    pub rgba: Vec<u8>,
}

impl Picture {
    /// A picture of these bytes, four to a pixel.
    #[doc(hidden)]
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { width, height, rgba }
    }

    /// A picture of bytes that were premultiplied after encoding, as on a canvas.
    #[doc(hidden)]
    pub fn from_premultiplied(width: u32, height: u32, mut rgba: Vec<u8>) -> Self {
        for [color @ .., alpha] in rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255)) {
            let alpha = u32::from(*alpha);
            *color = color.map(|value| ((u32::from(value) * 255 + alpha / 2) / alpha).min(255) as u8);
        }
        Self { width, height, rgba }
    }
}

/// The screen's light before tone mapping, without background colours. Where views overlap, it is the last one's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HdrPicture {
    /// Its width in pixels.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// Linear red, green and blue in candela per square metre, then coverage; top row first.
    pub pixels: Vec<[f32; 4]>,
}

pub struct Kept {
    /// Premultiplied after encoding, as on a canvas.
    pub display: Texture,
    pub radiance: Texture,
    /// What `radiance` was multiplied by.
    pub exposure: f32,
}

impl Kept {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let radiance = radiance_desc(size);
        Self {
            display: gpu.texture(TextureDesc::new("picture", size, TextureFormat::Rgba8Unorm, usage)),
            radiance: gpu.texture(TextureDesc { usage: radiance.usage | usage, ..radiance }),
            exposure: 1.0,
        }
    }

    pub async fn picture(&self, gpu: &Gpu) -> Result<Picture> {
        let [width, height] = self.display.desc().size;
        Ok(Picture::from_premultiplied(width, height, gpu.read_texture(&self.display).await?))
    }

    pub async fn hdr(&self, gpu: &Gpu) -> Result<HdrPicture> {
        let [width, height] = self.radiance.desc().size;
        let texels: Vec<[f16; 4]> = bytemuck::pod_collect_to_vec(&gpu.read_texture(&self.radiance).await?);
        let pixels = texels.into_iter().map(|texel| texel.map(f16::to_f32));
        let pixels = pixels.map(|[r, g, b, a]| [r / self.exposure, g / self.exposure, b / self.exposure, a]);
        Ok(HdrPicture { width, height, pixels: pixels.collect() })
    }
}
