//! Material textures, pooled into arrays.
//!
//! Invariant: a pool's layers all have one size, format and number of levels. So no texture is resampled, the
//! hardware wraps and filters, and materials whose maps have the same shapes share a draw.

use oriel_assets::{Equirect, TexelFormat, TextureShape};
use oriel_core::{Result, codes};
use oriel_gpu::{Gpu, LIMITS, Texture, TextureDesc, TextureFormat, TextureUsages, TextureViewDimension};

use crate::within;

/// A pool stops growing at about this size, which bounds both its unused room and the copy when it grows.
const POOL_BYTES: u64 = 128 << 20;

/// Where a texture is.
#[derive(Clone, Copy)]
pub struct Layer {
    pub pool: usize,
    pub index: u32,
}

#[derive(Default)]
pub struct Textures {
    pools: Vec<Option<Pool>>,
    /// Counts the arrays that were made, replaced or freed.
    pub revision: u64,
}

struct Pool {
    array: Texture,
    /// Whether each layer is taken, up to the last that is.
    taken: Vec<bool>,
}

impl Textures {
    /// The array of a pool that holds a texture.
    pub fn array(&self, pool: usize) -> &Texture {
        &self.pools[pool].as_ref().expect("a pool stays while it holds a texture").array
    }

    pub fn add(&mut self, gpu: &Gpu, texture: &oriel_assets::Texture) -> Result<Layer> {
        let format = if texture.format == TexelFormat::Rgba8Srgb {
            TextureFormat::Rgba8UnormSrgb
        } else {
            TextureFormat::Rgba8Unorm
        };
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
        let flat = TextureDesc::new("material textures", [texture.width, texture.height], format, usage);
        let shape = TextureDesc { levels: texture.levels, dimension: TextureViewDimension::D2Array, ..flat };
        check_size(&shape)?;
        if texture.shape != TextureShape::Flat {
            let (field, found) = ("shape".into(), format!("{:?}", texture.shape));
            return Err(
                codes::InvalidValue { field, wanted: "a flat texture for a material's map".into(), found }.into()
            );
        }

        let most = (POOL_BYTES / shape.layer_bytes()).clamp(1, LIMITS.max_texture_array_layers.into()) as u32;
        let has_room =
            |pool: &Pool| TextureDesc { layers: 1, ..*pool.array.desc() } == shape && pool.first_free() < most;
        let place = self.pools.iter().position(|pool| pool.as_ref().is_some_and(has_room));
        let place = place.or_else(|| self.pools.iter().position(Option::is_none)).unwrap_or(self.pools.len());
        self.pools.resize_with(self.pools.len().max(place + 1), || None);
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
        Ok(Layer { pool: place, index })
    }

    pub fn remove(&mut self, gpu: &Gpu, layer: Layer) {
        let Some(pool) = &mut self.pools[layer.pool] else { return };
        pool.taken[layer.index as usize] = false;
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
    check_size(&desc)?;
    let texture = gpu.texture(desc);
    gpu.write_texture(&texture, 0, bytemuck::cast_slice(&map.texels));
    Ok(texture)
}

fn check_size(desc: &TextureDesc) -> Result<()> {
    within("texels along a texture's side", desc.size[0].max(desc.size[1]), LIMITS.max_texture_dimension_2d)
}
