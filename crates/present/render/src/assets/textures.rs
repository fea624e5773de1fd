//! Material textures, pooled into arrays.
//!
//! Invariant: a pool's layers all have one size, format and number of levels. So no texture is resampled, the
//! hardware wraps and filters, and materials whose maps have the same shapes share a draw. An array, a cube or a
//! volume is a pool by itself.

use oriel_assets::{
    Equirect, TexelFormat,
    material::Dimension,
    texels::{BlockSupport, for_device},
};
use oriel_core::{Result, at_most};
use oriel_gpu::{
    AstcBlock, AstcChannel, Gpu, LIMITS, Texture, TextureDesc, TextureFormat, TextureUsages, TextureViewDimension,
};

/// A pool stops growing at about this size, which bounds both its unused room and the copy when it grows.
const POOL_BYTES: u64 = 128 << 20;

/// Where a texture is.
#[derive(Clone, Copy)]
pub struct Layer {
    pub pool: usize,
    pub index: u32,
    pub dimension: Dimension,
}

#[derive(Default)]
pub struct Textures {
    pools: Vec<Option<Pool>>,
    /// Counts the arrays that were made, replaced or freed.
    pub revision: u64,
}

struct Pool {
    array: Texture,
    /// Whether each layer is taken, up to the last that is. Empty if it is one texture.
    taken: Vec<bool>,
}

impl Textures {
    /// The array of a pool that holds a texture.
    pub fn array(&self, pool: usize) -> &Texture {
        &self.pools[pool].as_ref().expect("a pool stays while it holds a texture").array
    }

    pub fn add(&mut self, gpu: &Gpu, texture: oriel_assets::Texture) -> Layer {
        let texture = for_device(texture, BlockSupport { bc: gpu.features().bc, astc: gpu.features().astc });
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
        let flat =
            TextureDesc::new("material textures", [texture.width, texture.height], format(texture.format), usage);
        let (dimension, (images, slices)) = (Dimension::of(texture.shape), texture.shape.counts());
        let view = match dimension {
            Dimension::Flat | Dimension::Array => TextureViewDimension::D2Array,
            Dimension::Cube => TextureViewDimension::Cube,
            Dimension::Volume => TextureViewDimension::D3,
        };
        let shape = TextureDesc { levels: texture.levels, layers: images * slices, dimension: view, ..flat };
        if dimension != Dimension::Flat {
            let (array, pool) = (gpu.texture(shape), self.vacancy());
            let images = texture.data.chunks(texture.data.len() / images as usize);
            (0..).zip(images).for_each(|(layer, bytes)| gpu.write_texture(&array, layer, bytes));
            self.pools[pool] = Some(Pool { array, taken: Vec::new() });
            self.revision += 1;
            return Layer { pool, index: 0, dimension };
        }

        let most = (POOL_BYTES / shape.layer_bytes()).clamp(1, LIMITS.max_texture_array_layers.into()) as u32;
        let has_room = |pool: &Pool| {
            !pool.taken.is_empty()
                && TextureDesc { layers: 1, ..*pool.array.desc() } == shape
                && pool.first_free() < most
        };
        let place = self.pools.iter().position(|pool| pool.as_ref().is_some_and(has_room));
        let place = place.unwrap_or_else(|| self.vacancy());
        let pool = self.pools[place].get_or_insert_with(|| {
            self.revision += 1;
            Pool { array: gpu.texture(shape), taken: Vec::new() }
        });

        let index = pool.first_free();
        if index == pool.array.desc().layers {
            pool.array = gpu.resize_array(&pool.array, (index * 2).min(most));
            self.revision += 1;
        }
        pool.taken.resize(pool.taken.len().max(index as usize + 1), false);
        pool.taken[index as usize] = true;
        gpu.write_texture(&pool.array, index, &texture.data);
        Layer { pool: place, index, dimension }
    }

    /// Makes a cube, or an array of one layer, a pool by itself.
    pub fn adopt(&mut self, array: Texture) -> Layer {
        let is_cube = array.desc().dimension == TextureViewDimension::Cube;
        let pool = self.vacancy();
        self.pools[pool] = Some(Pool { array, taken: Vec::new() });
        self.revision += 1;
        Layer { pool, index: 0, dimension: if is_cube { Dimension::Cube } else { Dimension::Flat } }
    }

    /// The place of a new pool.
    fn vacancy(&mut self) -> usize {
        let place = self.pools.iter().position(Option::is_none).unwrap_or(self.pools.len());
        self.pools.resize_with(self.pools.len().max(place + 1), || None);
        place
    }

    pub fn remove(&mut self, gpu: &Gpu, layer: Layer) {
        let Some(pool) = &mut self.pools[layer.pool] else { return };
        if let Some(taken) = pool.taken.get_mut(layer.index as usize) {
            *taken = false;
        }
        while pool.taken.pop_if(|taken| !*taken).is_some() {}
        match pool.taken.len() as u32 {
            0 => self.pools[layer.pool] = None,
            end if end * 4 <= pool.array.desc().layers => pool.array = gpu.resize_array(&pool.array, end),
            _ => return,
        }
        self.revision += 1;
    }
}

impl Pool {
    fn first_free(&self) -> u32 {
        self.taken.iter().position(|taken| !taken).unwrap_or(self.taken.len()) as u32
    }
}

/// Uploads an environment map, which has a texture to itself.
pub fn equirect(gpu: &Gpu, map: &Equirect) -> Result<Texture> {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let desc = TextureDesc::new("equirect", [map.width, map.height], TextureFormat::Rgba16Float, usage);
    at_most("texels along a texture's side", map.width.max(map.height), LIMITS.max_texture_dimension_2d)?;
    let texture = gpu.texture(desc);
    gpu.write_texture(&texture, 0, bytemuck::cast_slice(&map.texels));
    Ok(texture)
}

fn format(format: TexelFormat) -> TextureFormat {
    let astc = |channel| TextureFormat::Astc { block: AstcBlock::B4x4, channel };
    match format {
        TexelFormat::Rgba8Srgb => TextureFormat::Rgba8UnormSrgb,
        TexelFormat::Rgba16Float => TextureFormat::Rgba16Float,
        TexelFormat::Bc7Srgb => TextureFormat::Bc7RgbaUnormSrgb,
        TexelFormat::Bc7 => TextureFormat::Bc7RgbaUnorm,
        TexelFormat::Bc6h => TextureFormat::Bc6hRgbUfloat,
        TexelFormat::Astc4x4Srgb => astc(AstcChannel::UnormSrgb),
        TexelFormat::Astc4x4 => astc(AstcChannel::Unorm),
        _ => TextureFormat::Rgba8Unorm,
    }
}
