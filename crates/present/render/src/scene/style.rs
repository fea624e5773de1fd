//! What a pass of a material needs its own draw for.
//!
//! Invariant: two surfaces with equal [`Style`]s differ in nothing but their rows of values.

use oriel_assets::{
    AlphaMode, Sampler, Topology,
    material::{Cull, Declaration, Dimension, Layer, Pass, PassState},
};
use oriel_core::{Error, Guid, at_most, lean::may_meet};
use oriel_gpu::Shader;

use crate::assets::{Assets, geometry::Part, materials::Look};

/// The standard material's.
const NORMAL_MAP: usize = 2;
const BASE_MAPS: usize = 5;
/// `LAYERED` in `material.wgsl`.
const LAYERED: u32 = 1 << 20;
/// `TINTS` there.
const TINTS: u32 = 1 << 21;

/// A binding for each of a material's texture parameters.
pub type Maps = [Option<Map>; Declaration::MOST_TEXTURES];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Map {
    pub dimension: Dimension,
    /// None if it has no texture.
    pub pool: Option<u32>,
    pub sampler: Sampler,
}

/// When a pass is drawn, in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The nearest surface shows, whatever was drawn when. Only these may occlude, or be culled by what does.
    Opaque,
    /// What it shows depends on what was drawn before. By now that is the same with or without culling.
    Ordered,
    /// It shows a copy of what was drawn before.
    Glass,
    /// From back to front.
    Blended,
}

/// A pipeline and its textures. The order of fields is the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Style {
    pub stage: Stage,
    pub order: i32,
    /// Its place among its material's passes.
    pass: usize,
    /// Whether it may leave out fragments, or put them where its mesh has none.
    pub is_partial: bool,
    pub state: PassState,
    /// None for the standard one.
    pub shader: Option<Shader>,
    pub topology: Topology,
    pub mirrored: bool,
    colors: bool,
    normals: bool,
    tangents: bool,
    own_values: bool,
    /// Whether its instances may be posed.
    pub deformed: bool,
    pub maps: Maps,
    /// A bit for each of the standard material's first maps that has a texture.
    base_maps: u8,
    layers: Option<Layers>,
}

/// The constants of `layers.wgsl` and `layered.wgsl`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Layers {
    bits: u32,
    routes: [u32; 2],
    /// How many maps found no binding.
    unbound: u8,
}

impl Stage {
    fn of(state: &PassState) -> Self {
        let plain = PassState {
            blend: state.blend,
            cull: state.cull,
            unlit: state.unlit,
            shadow: state.shadow,
            ..Pass::default().state()
        };
        match state.blend {
            AlphaMode::Opaque | AlphaMode::Mask if *state == plain => Self::Opaque,
            AlphaMode::Opaque | AlphaMode::Mask => Self::Ordered,
            _ => Self::Blended,
        }
    }
}

impl Style {
    /// The style of each pass of a material on a part, or the asset that is missing.
    pub fn of(part: &Part, look: &Look, mirrored: bool, own_values: bool, assets: &Assets) -> Result<Vec<Self>, Guid> {
        let (triangles, (all_maps, rest)) = (part.topology == Topology::Triangles, maps(look, assets)?);
        // A pass is never drawn before one that comes before it in its material.
        let (mut stage, mut order) = (Stage::Opaque, i32::MIN);
        let styles = look.resolved.passes.iter().zip(&look.shaders).enumerate().map(|(index, (pass, shader))| {
            let (mut state, mut maps) = (pass.state(), all_maps);
            let is_glass = look.resolved.layers & Layer::TRANSMISSION != 0 && triangles && !state.unlit;
            let least = if is_glass { Stage::Glass } else { stage };
            (stage, order) = (stage, order).max((least.max(Stage::of(&state)), state.order));
            if !triangles {
                (state.cull, state.depth_bias, state.unlit) = (Cull::Back, 0, state.unlit || !part.has_normals);
            }
            if state.unlit && shader.is_none() {
                maps[1..].iter_mut().flatten().for_each(|map| (map.pool, map.sampler) = Default::default());
            }
            let has = |index: usize| shader.is_none() && maps[index].is_some_and(|map| map.pool.is_some());
            let base_maps = (0..BASE_MAPS).map(|index| u8::from(has(index)) << index).sum();
            let is_layered = const { may_meet(&["material"]) } && look.resolved.layers != 0;
            let is_bent = shader.is_some() || has(NORMAL_MAP) || is_layered;
            let layers =
                is_layered.then(|| Layers::new(if state.unlit { 0 } else { look.resolved.layers }, &rest, &mut maps));
            let is_free = pass.program.as_ref().is_some_and(|program| program.moves || program.discards);
            Self {
                stage,
                order,
                pass: index,
                is_partial: is_free || part.shape.is_some() || state.blend == AlphaMode::Mask,
                state,
                shader: shader.as_ref().map(|loaded| loaded.shader()),
                topology: part.topology,
                mirrored,
                colors: part.has_colors,
                normals: part.has_normals,
                tangents: part.has_tangents && is_bent,
                own_values,
                deformed: part.shape.is_some(),
                maps,
                base_maps,
                layers,
            }
        });
        Ok(styles.collect())
    }

    /// `VARIANT` in `material.wgsl`, which names these bits.
    pub fn variant(&self) -> u32 {
        let Self { state, mirrored, colors, normals, tangents, own_values, deformed, .. } = *self;
        let (mask, blend, back_faces) =
            (state.blend == AlphaMode::Mask, state.blend > AlphaMode::Mask, state.cull != Cull::Back);
        // A game's program asks a slot's rows whether it has a texture, and always has colours.
        let is_standard = self.shader.is_none();
        let flags = [
            mask,
            blend,
            back_faces,
            mirrored,
            state.unlit,
            colors && is_standard,
            normals,
            tangents,
            own_values,
            deformed,
        ];
        let flags: u32 = (8..).zip(flags).map(|(bit, set)| u32::from(set) << bit).sum();
        let tints = if state.blend > AlphaMode::Blend { TINTS } else { 0 };
        flags | tints | u32::from(self.base_maps) | self.layers.map_or(0, |_| LAYERED)
    }

    /// The same faces, with nothing that could leave out a fragment.
    pub fn bare(&self) -> Self {
        let state = PassState { blend: AlphaMode::Opaque, unlit: true, ..self.state };
        Self { state, shader: None, colors: false, maps: Maps::default(), base_maps: 0, layers: None, ..*self }
    }

    /// Whether it reads more of a vertex than its position and normal.
    pub fn is_detailed(&self) -> bool {
        self.shader.is_some() || self.colors || self.base_maps != 0 || self.layers.is_some()
    }

    /// The overrides of `fragment_layered`, if it is drawn by that.
    pub fn layer_constants(&self) -> Option<[(&'static str, u32); 3]> {
        let Layers { bits, routes, .. } = self.layers.filter(|_| const { may_meet(&["material"]) })?;
        (bits != 0).then_some([("LAYERS", bits), ("FIRST_ROUTES", routes[0]), ("LAST_ROUTES", routes[1])])
    }

    pub fn transmits(&self) -> bool {
        self.layers.is_some_and(|layers| layers.bits & Layer::TRANSMISSION != 0)
    }

    /// The error for maps of layers that are left out.
    pub fn excess(&self, look: &Look) -> Option<Error> {
        let (most, what) = (self.maps.len() as u32, "sizes, formats and samplers among a material's maps");
        at_most(what, most + u32::from(self.layers?.unbound), most).err().map(|error| error.in_file(&look.name))
    }

    /// Whether it is drawn into shadow maps.
    pub fn casts(&self) -> bool {
        let is_solid = self.stage <= Stage::Glass && self.state.depth_write;
        let is_veil = self.state.blend == AlphaMode::Blend && self.shader.is_none() && !self.state.unlit;
        (is_solid || is_veil) && self.topology == Topology::Triangles && self.pass == 0 && self.state.shadow
    }

    /// Whether its shape may change while its instances stay in place.
    pub fn is_lively(&self) -> bool {
        self.deformed || (self.is_partial && self.shader.is_some())
    }

    /// Whether its fragment stage may leave texels of a shadow map out.
    pub fn may_discard(&self) -> bool {
        self.state.blend != AlphaMode::Opaque || self.shader.is_some() || self.transmits()
    }

    /// Whether it hides all that is behind its mesh.
    pub fn occludes(&self) -> bool {
        self.stage == Stage::Opaque && !self.is_partial && self.topology == Topology::Triangles
    }
}

impl Layers {
    /// Finds each of the layers' maps a binding among `bound`: one that has its array and sampler, or else a free one.
    fn new(bits: u32, maps: &[Map], bound: &mut Maps) -> Self {
        let mut layers = Self { bits, ..Self::default() };
        bound[BASE_MAPS..].fill(Some(Map { dimension: Dimension::Flat, pool: None, sampler: Sampler::default() }));
        for (index, &map) in maps.iter().enumerate().filter(|(_, map)| bits != 0 && map.pool.is_some()) {
            let free = || bound.iter().rposition(|other| other.is_some_and(|other| other.pool.is_none()));
            match bound.iter().position(|&other| other == Some(map)).or_else(free) {
                Some(binding) => {
                    bound[binding] = Some(map);
                    layers.routes[index / 8] |= (binding as u32 + 1) << (index % 8 * 4);
                }
                None => layers.unbound += 1,
            }
        }
        layers
    }
}

/// A material's maps that have a binding of their own, and then those of its layers.
fn maps(look: &Look, assets: &Assets) -> Result<(Maps, Vec<Map>), Guid> {
    let (mut maps, mut rest) = (Maps::default(), Vec::new());
    for (index, ((_, dimension), slot)) in look.resolved.declaration.textures().zip(look.slots()).enumerate() {
        let mut map = Map { dimension, pool: None, sampler: Sampler::default() };
        let (texture, sampler) = (slot.texture.guid(), slot.sampler_asset.guid());
        if !texture.is_none() {
            let layer = assets.texture(texture).ok_or(texture)?;
            map.pool = (layer.dimension == dimension).then_some(layer.pool as u32);
            map.sampler = if sampler.is_none() { slot.sampler } else { assets.sampler(sampler).ok_or(sampler)? };
        }
        if look.resolved.layers != 0 && index >= BASE_MAPS { rest.push(map) } else { maps[index] = Some(map) }
    }
    Ok((maps, rest))
}
