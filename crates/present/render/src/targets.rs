//! The pictures that views draw to in place of the screen.
//!
//! Invariant: a target keeps its texture until its size or format changes, and stands in for the texture that it
//! names for just as long. A new texture is transparent black, and the target counts as drawn once a view has been.

use half::f16;
use oriel_core::{Color, Error, Result, at_most, codes, lean::may_meet};
use oriel_frame::channels;
use oriel_gpu::{Gpu, LIMITS, Texture, TextureDesc, TextureFormat, TextureViewDimension};

use crate::{Picture, assets::Assets, graph::Gate, passes::radiance_desc};

/// Whether this build may meet a target.
pub const MAY_MEET: bool = may_meet(&["RenderTarget", "Portal", "Targets"]);

pub struct Target {
    pub said: channels::Target,
    pub texture: Texture,
    /// Open while one of its views is drawn.
    pub due: Gate,
    pub is_drawn: bool,
}

#[derive(Default)]
pub struct Targets {
    /// What the frame said, until it is made so.
    pub said: Option<Vec<channels::Target>>,
    pub all: Vec<Target>,
}

impl Targets {
    pub fn flush(&mut self, gpu: &Gpu, assets: &mut Assets, errors: &mut Vec<Error>) {
        let Some(mut wanted) = self.said.take() else { return };
        for gone in self.all.extract_if(.., |target| !wanted.contains(&target.said)) {
            assets.stand_in(gpu, gone.said.texture, None);
        }
        wanted.retain(|said| self.get(said.id).is_none());
        for said in wanted {
            let (size, longest) = (said.size.map(|side| side.max(1)), said.size[0].max(said.size[1]).max(1));
            if let Err(error) = at_most("pixels along a target's side", longest, LIMITS.max_texture_dimension_2d) {
                errors.push(error);
                continue;
            }
            let format = if said.hdr { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8UnormSrgb };
            // Only a material reads it from afar.
            let levels = if said.texture.is_none() { 1 } else { longest.ilog2() + 1 };
            let dimension = TextureViewDimension::D2Array;
            let texture = gpu.texture(TextureDesc { name: "target", format, levels, dimension, ..radiance_desc(size) });
            assets.stand_in(gpu, said.texture, Some(texture.clone()));
            self.all.push(Target { said, texture, due: Gate::default(), is_drawn: false });
        }
    }

    pub fn get(&self, id: u64) -> Option<&Target> {
        self.all.iter().find(|target| MAY_MEET && target.said.id == id)
    }

    /// Those that materials may show.
    pub fn shown(&self) -> impl Iterator<Item = &Target> {
        self.all.iter().filter(|target| MAY_MEET && !target.said.texture.is_none())
    }

    /// What a target holds. Light above 1 is clipped.
    pub async fn picture(&self, gpu: &Gpu, id: u64) -> Result<Picture> {
        let target = self.get(id).filter(|target| target.is_drawn).ok_or(codes::TargetNotDrawn {})?;
        let ([width, height], mut rgba) = (target.texture.desc().size, gpu.read_texture(&target.texture).await?);
        if target.said.hdr {
            let texels: Vec<[f16; 4]> = bytemuck::pod_collect_to_vec(&rgba);
            let colors = texels.into_iter().map(|texel| Color::from(texel.map(f16::to_f32)));
            rgba = colors.flat_map(encoded).collect();
        }
        Ok(Picture { width, height, rgba })
    }
}

fn encoded(Color { r, g, b, a }: Color) -> [u8; 4] {
    let curve =
        |it: f32| if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * oriel_core::math::pow(it, 1.0 / 2.4) - 0.055 };
    [curve(r), curve(g), curve(b), a].map(|it| (it * 255.0 + 0.5) as u8)
}
