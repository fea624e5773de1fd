//! Shadow maps: one atlas, which all views share and which outlives the frame.
//!
//! Invariant: every map has two layers, one for casters that are still and one for those that move. A layer of a map is drawn
//! only when the map has moved, a caster of its kind has changed within it, or views read more of it than was drawn. Caching
//! never changes the picture.

mod cast;
mod casters;
mod maps;
mod receivers;
pub mod sky;

use oriel_core::{Color, Result, lean::may_meet, math::Quat};
use oriel_frame::{
    Frame,
    lights::{Budget, SHADOWS, Shadowed, Source},
};
use oriel_gpu::{
    Binding, Buffer, BufferUsages, Dispatch, Gpu, Pass, Sampler, Texture, TextureDesc, TextureFormat, TextureUsages,
    TextureViewDimension,
};

use self::{
    cast::{Casting, Lists},
    casters::{Casters, MOVING, STILL},
    maps::{Eye, Map},
    receivers::Region,
};
use crate::{
    passes::{Inputs, cull},
    scene::{MAX_SUNS, Scene, invalid_frame, probes::MAY_CAPTURE},
};

/// Whether this build can have shadows.
pub const MET: bool = may_meet(&["Shadows"]);
/// The room in `ShadowMaps` of `shadows.wgsl`. What the budget leaves is for the cascades of further views.
const ROOM: Budget = Budget { maps: 256, texels: Budget::WHOLE.texels * 3 / 2 };
const MOST_EYES: usize = 4;
/// A layer that may be kept is drawn this much wider than views need, so that it lasts as they move. It is a cascade's step.
const SPARE: f32 = 0.125;

/// The start of `ShadowMaps`: each sun's first map plus one, the environment's first, and whether any caster moves.
type Head = [u32; MAX_SUNS + 4];

/// What shaders read of shadows.
pub struct Atlas {
    pub texture: Texture,
    sampler: Sampler,
    uniform: Buffer,
}

pub struct Shadows {
    pub atlas: Atlas,
    pub casters: Casters,
    asked: Vec<Shadowed>,
    head: Head,
    has_sky: bool,
    tiles: Vec<Tile>,
    /// Each layer of the atlas, and the pass that empties it.
    layers: Vec<Texture>,
    clears: Vec<Pass>,
    lists: Lists,
    /// The slots of the lights that were last given maps.
    local: Vec<u32>,
    /// This frame's, kept for their memory.
    laid: Laid,
    /// The last gradient that cast shadows, and its parts.
    gradient: Option<([Color; 3], Vec<sky::Part>)>,
}

struct Tile {
    map: Map,
    uniform: Buffer,
    /// For each kind of caster, the part of its layer that is up to date.
    fresh: [Region; 2],
    /// Whether that layer is drawn in this frame.
    due: [bool; 2],
    /// Whether casters have moved within it in this frame, and so are likely to in the next.
    is_busy: bool,
    castings: Option<[Casting; 2]>,
}

/// A frame's views and maps, and the part of each map that those read.
#[derive(Default)]
struct Laid {
    eyes: Vec<Eye>,
    maps: Vec<Map>,
    needed: Vec<Region>,
}

impl Atlas {
    pub fn new(gpu: &Gpu) -> Self {
        let bytes = size_of::<Head>() + ROOM.maps as usize * size_of::<Map>();
        let uniform = gpu.buffer("shadow maps", bytes as u64, BufferUsages::UNIFORM);
        Self { texture: gpu.texture(Self::desc(1, 1)), sampler: gpu.comparison_sampler(), uniform }
    }

    fn desc(side: u32, pages: u32) -> TextureDesc {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let page = TextureDesc::new("shadows", [side; 2], TextureFormat::Depth32Float, usage);
        TextureDesc { layers: pages * 2, dimension: TextureViewDimension::D2Array, ..page }
    }

    /// The bindings of `shadows.wgsl`.
    pub fn bindings(&self, caster: Option<&Buffer>) -> [Binding; 4] {
        let [all, one] = [&self.uniform, caster.unwrap_or(&self.uniform)].map(|it| Binding::Uniform(it.clone()));
        [Binding::Depth(self.texture.clone()), Binding::Compare(self.sampler.clone()), all, one]
    }
}

/// Takes a frame's shadows. Call it before the scene's instances take that frame. It says whether there were any
/// before; if not, all that is there after this frame starts as still.
pub fn apply(gpu: &Gpu, scene: &mut Scene, frame: &Frame) -> Result<bool> {
    scene.shadows.take_if(|_| frame.header.baseline);
    let had_any = scene.shadows.is_some();
    if let Some(shadows) = &mut scene.shadows {
        shadows.casters.note(frame, &scene.instances, false)?;
    }
    let Some(asked) = frame.value(SHADOWS)?.filter(|asked| !asked.is_empty() || had_any) else {
        return Ok(had_any);
    };
    let mut free = Budget::WHOLE;
    let is_side = |side: u32| side.is_power_of_two() && (Budget::LEAST_SIDE..=Budget::PAGE).contains(&side);
    if !asked.iter().all(|one| one.maps > 0 && is_side(one.side) && free.take(one.maps, one.side).is_ok()) {
        return Err(invalid_frame("its shadows do not fit their budget".into()));
    }
    scene.shadows.get_or_insert_with(|| Shadows::new(gpu)).asked = asked;
    Ok(had_any)
}

impl Shadows {
    fn new(gpu: &Gpu) -> Self {
        let (asked, head, has_sky, tiles, layers, clears, local, laid, gradient) = Default::default();
        let (atlas, casters, lists) = (Atlas::new(gpu), Casters::new(gpu), Lists::new(gpu));
        Self { atlas, casters, asked, head, has_sky, tiles, layers, clears, lists, local, laid, gradient }
    }

    /// Whether the environment casts shadows.
    pub fn has_sky(&self) -> bool {
        self.has_sky
    }

    /// How many parts of instances the last layer that was drawn has.
    pub async fn last_count(&self, gpu: &Gpu, scene: &Scene) -> Result<u32> {
        cull::instances(gpu, &self.lists.records, scene.plan.batches.len()).await
    }

    pub fn has_contact(&self) -> bool {
        self.asked.iter().any(|one| one.contact > 0.0 && !matches!(one.light, Source::Sky(_)))
    }

    /// All that passes depend on, beyond the scene.
    pub fn signature(&self) -> [u64; 3] {
        let switches = u64::from(self.has_sky) * 2 + u64::from(self.has_contact());
        [self.atlas.texture.id(), self.casters.restless.buffer().id(), switches]
    }

    /// Places this frame's maps, and works out which are out of date. The first eyes get cascades, as many as fit,
    /// and what the first of all can see casts.
    pub fn place(&mut self, gpu: &Gpu, scene: &mut Scene, screen: [u32; 2], scatters: &mut Vec<Dispatch>) {
        let mut laid = std::mem::take(&mut self.laid);
        laid.eyes.clear();
        laid.eyes.extend(maps::eyes(scene, screen));
        self.casters.update(&scene.plan, &scene.instances);
        self.casters.restless.flush(gpu, scatters);
        let head = self.lay(scene, &mut laid);
        let (side, pages) = maps::pack(&mut laid.maps);
        if *self.atlas.texture.desc() != Atlas::desc(side, pages) || self.layers.is_empty() {
            self.atlas.texture = gpu.texture(Atlas::desc(side, pages));
            self.layers = (0..pages * 2).map(|layer| gpu.layer(&self.atlas.texture, 0, layer)).collect();
            self.clears = self.layers.iter().map(|layer| cast::pass(gpu, layer, None, Vec::new())).collect();
            self.tiles.clear();
        }
        if std::mem::replace(&mut self.head, head) != head {
            gpu.write_buffer(&self.atlas.uniform, 0, bytemuck::bytes_of(&head));
        }
        let is_recast = self.lists.count(gpu, &scene.plan, laid.eyes.first().map(|eye| &eye.view));
        self.tiles.truncate(laid.maps.len());
        for (index, &map) in laid.maps.iter().enumerate() {
            if index == self.tiles.len() {
                let uniform = gpu.buffer("shadow map", size_of::<Map>() as u64, BufferUsages::UNIFORM);
                let (map, fresh) = (bytemuck::Zeroable::zeroed(), [Region::NONE; 2]);
                self.tiles.push(Tile { map, uniform, fresh, due: [false; 2], is_busy: false, castings: None });
            }
            let tile = &mut self.tiles[index];
            if tile.map != map {
                let shape = |map: &Map| (map.rect(), map.layer, map.is_parallel());
                tile.castings.take_if(|_| shape(&tile.map) != shape(&map));
                (tile.map, tile.fresh) = (map, [Region::NONE; 2]);
                let offset = size_of::<Head>() + index * size_of::<Map>();
                gpu.write_buffer(&self.atlas.uniform, offset as u64, bytemuck::bytes_of(&map));
                gpu.write_buffer(&tile.uniform, 0, bytemuck::bytes_of(&map));
            }
            let changed = [STILL, MOVING].map(|kind| self.casters.changed_in(kind, &map));
            tile.is_busy = changed[MOVING];
            for (fresh, _) in tile.fresh.iter_mut().zip(changed).filter(|(_, changed)| is_recast || *changed) {
                *fresh = Region::NONE;
            }
        }
        self.laid = laid;
        self.casters.forget_changes();
    }

    /// Readies the passes for what is out of date. `is_reshaped` says that the graph's signature has changed.
    /// With no view, there are no inputs.
    pub fn prepare(&mut self, gpu: &Gpu, inputs: Option<&Inputs>, is_reshaped: bool) {
        let Some(inputs) = inputs else { return self.tiles.clear() };
        if is_reshaped {
            self.lists.fit(gpu, &inputs.scene.plan);
        }
        for (tile, needed) in self.tiles.iter_mut().zip(&self.laid.needed) {
            tile.castings.take_if(|_| is_reshaped);
            // While nothing moves, nothing reads the second layer.
            tile.due =
                [!tile.fresh[STILL].holds(needed), !tile.fresh[MOVING].holds(needed) && self.casters.any_moving()];
            // A map that no view reads yet has its pipelines built too.
            if tile.castings.is_none() && (tile.due != [false; 2] || tile.fresh[STILL] == Region::NONE) {
                let (restless, layers) = (self.casters.restless.buffer(), &self.layers[tile.map.layer as usize..]);
                tile.castings =
                    Some(cast::castings(gpu, inputs, &self.lists, restless, (&tile.map, &tile.uniform), layers));
            }
            for (kind, casting) in tile.castings.iter_mut().flatten().enumerate().filter(|it| tile.due[it.0]) {
                tile.fresh[kind] = needed.widened(if kind == MOVING && tile.is_busy { 0.0 } else { SPARE });
                casting.aim(gpu, &tile.fresh[kind].widened(2.0 * tile.map.slack()), &self.casters);
            }
        }
    }

    /// The passes that [`Self::prepare`] readied.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.clears.iter().enumerate().flat_map(|(layer, clear)| {
            let (kind, page) = (layer % 2, layer as u32 & !1);
            let tiles = self.tiles.iter().filter(move |tile| tile.map.layer == page);
            let is_spent = |tile: &Tile| tile.due[kind] || tile.fresh[kind] == Region::NONE;
            let is_whole = tiles.clone().any(|tile| tile.due[kind]) && tiles.clone().all(is_spent);
            let castings =
                tiles.filter(move |tile| tile.due[kind]).filter_map(move |tile| Some(&tile.castings.as_ref()?[kind]));
            let each =
                castings.flat_map(move |it| (!is_whole).then_some(&it.wipe).into_iter().chain(&it.cull_and_draw));
            is_whole.then_some(clear).into_iter().chain(each)
        })
    }

    fn eyes_that_fit(&self) -> usize {
        let fits = |&eyes: &usize| {
            let mut free = ROOM;
            let times = |one: &Shadowed| if let Source::Sun(_) = one.light { eyes as u32 } else { 1 };
            self.asked.iter().all(|one| free.take(one.maps * times(one), one.side).is_ok())
        };
        (2..=MOST_EYES).rev().find(fits).unwrap_or(1)
    }

    /// Lists every map, not yet packed. It tells each local light which are its own.
    fn lay(&mut self, scene: &mut Scene, Laid { eyes: readers, maps, needed }: &mut Laid) -> Head {
        let (eyes, mut head) = (&readers[..self.eyes_that_fit().min(readers.len())], Head::default());
        // A capture looks every way, over several frames.
        let is_all_read = !scene.culls_casters || (MAY_CAPTURE && !scene.probes.captures.is_empty());
        let before = self.local.len();
        maps.clear();
        needed.clear();
        self.has_sky = false;
        for asked in &self.asked {
            let (first, levels) = (maps.len(), 0..asked.maps);
            match asked.light {
                Source::Sun(index) => {
                    let Some(back) = scene.suns.get(index as usize).and_then(|sun| (-sun.direction).try_normalize())
                    else {
                        continue;
                    };
                    maps.extend(
                        levels.flat_map(|level| eyes.iter().map(move |eye| Map::cascade(asked, back, level, eye))),
                    );
                    head[index as usize] = if eyes.is_empty() { 0 } else { first as u32 + 1 };
                    if !is_all_read {
                        needed.resize(maps.len(), Region::NONE);
                        readers.iter().for_each(|eye| eye.read(&maps[first..], &mut needed[first..]));
                    }
                }
                Source::Local(slot) => {
                    let Some(light) = scene.lights.get(slot) else { continue };
                    maps.extend(levels.map(|face| Map::face(asked, &light, face)));
                    scene.lights.set_shadow(slot, first as u32 + 1);
                    self.local.push(slot);
                    if !is_all_read && !readers.iter().any(|eye| eye.sees(light.position, light.range)) {
                        needed.resize(maps.len(), Region::NONE);
                    }
                }
                Source::Sky(centre) => {
                    let Some(environment) = scene.environment.filter(|_| !self.has_sky) else { continue };
                    let parts = if environment.map.is_none() {
                        self.gradient.take_if(|known| known.0 != environment.gradient);
                        &self
                            .gradient
                            .get_or_insert_with(|| (environment.gradient, sky::of_gradient(environment.gradient)))
                            .1
                    } else {
                        scene.assets.sky_parts.get(&environment.map).map_or(&[][..], Vec::as_slice)
                    };
                    let turn = Quat::from_rotation_y(environment.rotation);
                    maps.extend(
                        parts.iter().zip(levels).map(|(part, _)| Map::sky(asked, centre, turn * part.toward, part)),
                    );
                    (head[MAX_SUNS], self.has_sky) = (first as u32, !parts.is_empty());
                }
            }
            let count = (maps.len() - first) as u32;
            maps[first..].iter_mut().for_each(|map| map.count = count);
            needed.resize(maps.len(), Region::ALL);
        }
        let (old, new) = self.local.split_at(before);
        old.iter().filter(|slot| !new.contains(slot)).for_each(|&slot| scene.lights.set_shadow(slot, 0));
        self.local.drain(..before);
        head[MAX_SUNS + 1] = self.casters.any_moving().into();
        head
    }
}
