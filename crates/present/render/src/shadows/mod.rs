//! Shadow maps: one atlas, which all views share and which outlives the frame.
//!
//! Invariant: every map has two layers, one for casters that are still and one for those that move. A layer of a map is drawn
//! only when the map has moved or a caster of its kind has changed within it, and caching never changes the picture.

mod cast;
mod casters;
mod maps;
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
};
use crate::{
    passes::Inputs,
    scene::{MAX_SUNS, Scene, invalid_frame},
};

/// Whether this build can have shadows.
pub const MET: bool = may_meet(&["Shadows"]);
/// The room in `ShadowMaps` of `shadows.wgsl`. What the budget leaves is for the cascades of further views.
const ROOM: Budget = Budget { maps: 256, texels: Budget::WHOLE.texels * 3 / 2 };
const MOST_EYES: usize = 4;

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
    /// The last gradient that cast shadows, and its parts.
    gradient: Option<([Color; 3], Vec<sky::Part>)>,
}

struct Tile {
    map: Map,
    uniform: Buffer,
    /// For each kind of caster, whether its layer is out of date.
    stale: [bool; 2],
    /// Whether that is drawn in this frame.
    due: [bool; 2],
    castings: Option<[Casting; 2]>,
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
        let (asked, head, has_sky, tiles, layers, clears, local, gradient) = Default::default();
        let (atlas, casters, lists) = (Atlas::new(gpu), Casters::new(gpu), Lists::new(gpu));
        Self { atlas, casters, asked, head, has_sky, tiles, layers, clears, lists, local, gradient }
    }

    /// Whether the environment casts shadows.
    pub fn has_sky(&self) -> bool {
        self.has_sky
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
        let eyes = maps::eyes(scene, screen);
        self.casters.update(&scene.plan, &scene.instances);
        self.casters.restless.flush(gpu, scatters);
        let (mut maps, head) = self.maps(scene, &eyes[..self.eyes_that_fit().min(eyes.len())]);
        let (side, pages) = maps::pack(&mut maps);
        if *self.atlas.texture.desc() != Atlas::desc(side, pages) || self.layers.is_empty() {
            self.atlas.texture = gpu.texture(Atlas::desc(side, pages));
            self.layers = (0..pages * 2).map(|layer| gpu.layer(&self.atlas.texture, 0, layer)).collect();
            self.clears = self.layers.iter().map(|layer| cast::pass(gpu, layer, None, Vec::new())).collect();
            self.tiles.clear();
        }
        if std::mem::replace(&mut self.head, head) != head {
            gpu.write_buffer(&self.atlas.uniform, 0, bytemuck::bytes_of(&head));
        }
        let is_recast = self.lists.count(gpu, &scene.plan, eyes.first().map_or(0, |eye| eye.0.layers));
        self.tiles.truncate(maps.len());
        for (index, map) in maps.into_iter().enumerate() {
            if index == self.tiles.len() {
                let uniform = gpu.buffer("shadow map", size_of::<Map>() as u64, BufferUsages::UNIFORM);
                let (stale, due, castings) = Default::default();
                self.tiles.push(Tile { map: bytemuck::Zeroable::zeroed(), uniform, stale, due, castings });
            }
            let tile = &mut self.tiles[index];
            if tile.map != map {
                tile.castings.take_if(|_| (tile.map.rect(), tile.map.layer) != (map.rect(), map.layer));
                (tile.map, tile.stale) = (map, [true; 2]);
                let offset = size_of::<Head>() + index * size_of::<Map>();
                gpu.write_buffer(&self.atlas.uniform, offset as u64, bytemuck::bytes_of(&map));
                gpu.write_buffer(&tile.uniform, 0, bytemuck::bytes_of(&map));
            }
            tile.stale =
                [STILL, MOVING].map(|kind| tile.stale[kind] || is_recast || self.casters.changed_in(kind, &map));
        }
        self.casters.forget_changes();
    }

    /// Readies the passes for what is out of date. `is_reshaped` says that the graph's signature has changed.
    /// With no view, there are no inputs.
    pub fn prepare(&mut self, gpu: &Gpu, inputs: Option<&Inputs>, is_reshaped: bool) {
        let Some(inputs) = inputs else { return self.tiles.clear() };
        if is_reshaped {
            self.lists.fit(gpu, &inputs.scene.plan);
        }
        for tile in &mut self.tiles {
            tile.castings.take_if(|_| is_reshaped);
            // While nothing moves, nothing reads the second layer.
            tile.due = [tile.stale[STILL], tile.stale[MOVING] && self.casters.any_moving()];
            tile.stale = [false, tile.stale[MOVING] && !tile.due[MOVING]];
            if tile.castings.is_none() && tile.due != [false; 2] {
                let (restless, layers) = (self.casters.restless.buffer(), &self.layers[tile.map.layer as usize..]);
                tile.castings =
                    Some(cast::castings(gpu, inputs, &self.lists, restless, (&tile.map, &tile.uniform), layers));
            }
        }
    }

    /// The passes that [`Self::prepare`] readied.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.clears.iter().enumerate().flat_map(|(layer, clear)| {
            let (kind, page) = (layer % 2, layer as u32 & !1);
            let tiles = self.tiles.iter().filter(move |tile| tile.map.layer == page);
            let is_whole = !self.tiles.is_empty() && tiles.clone().all(|tile| tile.due[kind]);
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

    /// Every map, not yet packed. It tells each local light which are its own.
    fn maps(&mut self, scene: &mut Scene, eyes: &[Eye]) -> (Vec<Map>, Head) {
        let (mut maps, mut head, mut local) = (Vec::new(), Head::default(), Vec::new());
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
                }
                Source::Local(slot) => {
                    let Some(light) = scene.lights.get(slot) else { continue };
                    maps.extend(levels.map(|face| Map::face(asked, &light, face)));
                    scene.lights.set_shadow(slot, first as u32 + 1);
                    local.push(slot);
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
        }
        for slot in std::mem::replace(&mut self.local, local).into_iter().filter(|slot| !self.local.contains(slot)) {
            scene.lights.set_shadow(slot, 0);
        }
        head[MAX_SUNS + 1] = self.casters.any_moving().into();
        (maps, head)
    }
}
