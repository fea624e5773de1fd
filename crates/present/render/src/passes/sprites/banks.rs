//! Where sprites' textures are.
//!
//! Invariant: a bank binds eight pools of textures at once, so sprites of several sizes of texture share a draw
//! however they are interleaved. There is always one.

use bytemuck::{Pod, Zeroable};
use oriel_assets::material::Dimension;
use oriel_core::Guid;
use oriel_gpu::{
    BindGroup, Binding, Buffer, Dispatch, Gpu, ShaderStages, Texture, TextureDesc, TextureFormat, TextureUsages,
    TextureViewDimension,
};

use crate::{assets::Assets, table::Table};

const POOLS: usize = 8;

pub struct Banks {
    textures: Vec<Guid>,
    images: Table<Image>,
    white: Texture,
    groups: Vec<BindGroup>,
    /// The ids of the arrays that those bind.
    bound: Vec<u64>,
    /// The revisions of the assets that `images` are of.
    made_from: Option<[u64; 2]>,
}

/// `Image` in `sprites.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Image {
    size: [f32; 2],
    /// Its place among the pools of all banks.
    pool: u32,
    layer: u32,
    /// 0 while it is on its way.
    levels: u32,
    unused: u32,
}

impl Banks {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let desc = TextureDesc::new("white", [1, 1], TextureFormat::Rgba8Unorm, usage);
        let white = gpu.texture(TextureDesc { dimension: TextureViewDimension::D2Array, ..desc });
        gpu.write_texture(&white, 0, &[255; 4]);
        let (textures, groups, bound, made_from) = Default::default();
        Self { textures, images: Table::new(gpu, "sprite images"), white, groups, bound, made_from }
    }

    pub fn name(&mut self, textures: Vec<Guid>) {
        (self.textures, self.made_from) = (textures, None);
    }

    pub fn images(&self) -> &Buffer {
        self.images.buffer()
    }

    pub fn all(&self) -> &[BindGroup] {
        &self.groups
    }

    /// What draws that bind them depend on.
    pub fn bound(&self) -> &[u64] {
        &self.bound
    }

    /// The bank of an image.
    pub fn of(&self, image: u32) -> u32 {
        self.images.rows().get(image as usize).map_or(0, |image| image.pool / POOLS as u32)
    }

    /// Says whether any image may have changed its bank.
    pub fn flush(&mut self, gpu: &Gpu, assets: &Assets, scatters: &mut Vec<Dispatch>) -> bool {
        let now = [assets.revision, assets.textures.revision];
        if self.made_from.replace(now) == Some(now) {
            return false;
        }
        let mut pools = Vec::<&Texture>::new();
        let found = self.textures.iter().map(|&texture| {
            let layer = assets.texture(texture).filter(|layer| layer.dimension == Dimension::Flat)?;
            Some((assets.textures.array(layer.pool), layer.index))
        });
        self.images.replace([Some((&self.white, 0))].into_iter().chain(found).map(|found| {
            let Some((array, layer)) = found else { return Image::default() };
            let pool = pools.iter().position(|known| known.id() == array.id()).unwrap_or_else(|| {
                pools.push(array);
                pools.len() - 1
            });
            let (size, levels) = (array.desc().size.map(|side| side as f32), array.desc().levels);
            Image { size, pool: pool as u32, layer, levels, unused: 0 }
        }));
        self.images.flush(gpu, scatters);
        let bound = Vec::from_iter(pools.iter().map(|array| array.id()));
        if bound != self.bound {
            let bind = |(bank, arrays): (u32, &[&Texture])| {
                let arrays =
                    (0..POOLS).map(|at| Binding::Texture(arrays.get(at).copied().unwrap_or(&self.white).clone()));
                let number = Binding::Uniform(gpu.uniform("sprite bank", bytemuck::cast_slice(&[bank; 4])));
                gpu.bind(ShaderStages::VERTEX_FRAGMENT, arrays.chain([number]).collect())
            };
            (self.groups, self.bound) = ((0..).zip(pools.chunks(POOLS)).map(bind).collect(), bound);
        }
        true
    }
}
