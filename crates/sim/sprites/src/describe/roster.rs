//! Keeps the renderer's slots in step with one World.
//!
//! Invariant: an entity has a slot exactly while it is shown, and is placed at most once a frame. One that only moved
//! takes a short path; any other change makes it read the World again.

use oriel_core::{Error, Guid, Result, SortedMap, math::Vec3};
use oriel_ecs::{Changed, Disabled, Entity, Or, QueryState, RemovedState, With, World};
use oriel_frame::sprites::{AxesRow, LookRow, MOST_SLOTS, PositionRow};
use oriel_scene::{GlobalTransform, HeldTextures, Hierarchy, Layers, Poses, Watch, add_descendants};

use super::{
    Out,
    layers::Layer,
    library::{Key, Library},
    looks::{self, Fault},
};
use crate::{Atlases, Parallax, Sprite, TileLayer, invalid};

const NONE: u32 = u32::MAX;

type Moved<T> = QueryState<(Entity, &'static GlobalTransform), (Changed<GlobalTransform>, With<T>)>;
type Restyled = Or<(Changed<Sprite>, Changed<TileLayer>, Changed<Parallax>)>;

type Relayered = QueryState<(Entity, Option<&'static Disabled>), Changed<Layers>>;

pub struct Roster {
    moved: (Moved<Sprite>, Moved<TileLayer>),
    changed: QueryState<Entity, Restyled>,
    removed: (RemovedState<Sprite>, RemovedState<TileLayer>, RemovedState<Parallax>),
    relayered: (Relayered, RemovedState<Layers>),
    watch: Watch,
    places: Places,
    /// By entity index, as `places` is.
    styles: Vec<Style>,
    layers: SortedMap<Entity, Layer>,
    library: Library,
    /// Of the atlases, when they were last read.
    revision: u64,
    /// Its World's part in a tie.
    rank: u32,
    /// Drawn between two steps in the last frame, so due again even if they have not moved.
    smoothed: Vec<Entity>,
}

/// All that the short path touches.
#[derive(Default)]
struct Places {
    all: Vec<Place>,
    frame: u32,
    /// Those whose matrices were not finite in this frame.
    broken: Vec<Entity>,
}

#[derive(Clone, Copy)]
struct Place {
    entity: Entity,
    slot: u32,
    /// The frame in which it was last placed.
    placed: u32,
    axes: [Vec3; 2],
}

#[derive(Clone, Copy, Default)]
struct Style {
    source: Option<Key>,
    warned: bool,
}

const VACANT: Place = Place { entity: Entity::NONE, slot: NONE, placed: 0, axes: [Vec3::NAN; 2] };

impl Roster {
    pub fn new(world: &mut World, index: usize) -> Result<Self> {
        let (places, styles, layers, library, revision, smoothed) = Default::default();
        Ok(Self {
            moved: (QueryState::new(world)?, QueryState::new(world)?),
            changed: QueryState::new(world)?,
            removed: (RemovedState::new(world)?, RemovedState::new(world)?, RemovedState::new(world)?),
            relayered: (QueryState::new(world)?, RemovedState::new(world)?),
            watch: Watch::new(world)?,
            places,
            styles,
            layers,
            library,
            revision,
            rank: (index as u32) << 26,
            smoothed,
        })
    }

    /// Each entity that is shown, with its slot.
    pub fn slots(&self) -> impl Iterator<Item = (Entity, u32)> {
        self.places.all.iter().filter(|place| place.slot != NONE).map(|place| (place.entity, place.slot))
    }

    pub fn describe(&mut self, world: &mut World, textures: &mut HeldTextures, out: &mut Out) -> Result<()> {
        let (poses, atlases, mut errors) = (Poses::new(world)?, world.resource::<Atlases>()?, Vec::new());
        self.places.frame = self.places.frame.wrapping_add(1);
        for entity in self.dirty(world, atlases) {
            if let Err(fault) = self.refresh(entity, world, atlases, out) {
                self.hide(entity, out);
                self.warn(entity, fault, world, &mut errors);
            }
            self.places.put(entity, || poses.of(entity).to_cols_array(), out);
        }
        let mut put = |(entity, global): (Entity, &GlobalTransform)| {
            self.places.put(entity, || poses.shown(entity, global.columns()), out);
        };
        self.moved.0.read(world).into_iter().for_each(&mut put);
        self.moved.1.read(world).into_iter().for_each(put);
        let earlier = self.smoothed.len();
        self.smoothed.extend(poses.smoothed());
        self.smoothed.iter().for_each(|&entity| self.places.put(entity, || poses.of(entity).to_cols_array(), out));
        self.smoothed.drain(..earlier);
        for entity in std::mem::take(&mut self.places.broken) {
            self.warn(entity, ("Transform", "finite numbers".into()), world, &mut errors);
        }
        errors.extend(self.library.settle(world, textures, out)?);
        errors.into_iter().for_each(|error| world.report(error));
        Ok(())
    }

    /// The entities to read again, of which some may be dead or have no sprite.
    fn dirty(&mut self, world: &World, atlases: &Atlases) -> Vec<Entity> {
        let (sprites, layers, parallaxes) = &mut self.removed;
        let mut dirty = Vec::from_iter(sprites.read(world).chain(layers.read(world)).chain(parallaxes.read(world)));
        dirty.extend(self.changed.read(world));
        let mut relayered = Vec::from_iter(self.relayered.0.read(world).into_iter().map(|row| row.0));
        relayered.extend(self.relayered.1.read(world));
        add_descendants(world, &mut relayered);
        let count = dirty.len();
        let touched = self.watch.gather(world).iter().chain(&relayered);
        dirty.extend(touched.filter(|&&entity| world.has::<Sprite>(entity) || world.has::<TileLayer>(entity)));
        if std::mem::replace(&mut self.revision, atlases.revision) != atlases.revision {
            let users = self.places.all.iter().zip(&self.styles).filter(|it| it.1.source.is_some_and(|key| key.1));
            dirty.extend(users.map(|it| it.0.entity));
        }
        if dirty.len() > count {
            dirty.sort_unstable();
            dirty.dedup();
        }
        dirty
    }

    fn refresh(&mut self, entity: Entity, world: &World, atlases: &Atlases, out: &mut Out) -> Result<(), Fault> {
        let (sprite, layer) = (world.try_get::<Sprite>(entity), world.try_get::<TileLayer>(entity));
        let index = entity.index() as usize;
        let occupant = self.places.all.get(index).map_or(Entity::NONE, |place| place.entity);
        let key = match (sprite, layer) {
            (_, Some(layer)) => (layer.atlas.guid(), true),
            (Some(sprite), _) if sprite.atlas.is_none() => (sprite.texture.guid(), false),
            (Some(sprite), _) => (sprite.atlas.guid(), true),
            (None, None) => {
                if occupant == entity {
                    self.vacate(index, out);
                }
                return Ok(());
            }
        };
        if occupant != entity {
            self.places.all.resize(self.places.all.len().max(index + 1), VACANT);
            self.styles.resize(self.places.all.len(), Style::default());
            self.vacate(index, out);
            self.places.all[index].entity = entity;
        }
        let key = Some(key).filter(|key| key.0 != Guid::NONE);
        std::mem::replace(&mut self.styles[index].source, key).into_iter().for_each(|old| self.library.release(old));
        let source = key.map(|key| self.library.acquire(key, atlases, out));
        let atlas = source.and_then(|source| source.atlas.as_deref());
        if let Some(wanted) = layer.and_then(|layer| layer.fault().or(sprite.map(|_| "no `Sprite` on its entity"))) {
            return Err(("TileLayer", wanted.into()));
        }
        let is_late = key.is_some_and(|key| key.1) && atlas.is_none();
        let row = match (sprite, layer.zip(atlas)) {
            _ if is_late || world.has::<Disabled>(entity) || !world.is_visible(entity) => None,
            (_, Some((layer, atlas))) => Some(looks::of_layer(layer, atlas)?),
            (sprite, None) => sprite.map(|sprite| looks::of_sprite(sprite, atlas, out)).transpose()?,
        };
        let Some(row) = row else {
            self.hide(entity, out);
            return Ok(());
        };
        let (row, place) = (looks::complete(row, world, entity)?, &mut self.places.all[index]);
        if place.slot == NONE {
            let slot = out.slots.take();
            if slot >= MOST_SLOTS {
                return Err(("Sprite", "at most 1,048,576 that are shown".into()));
            }
            *place = Place { entity, slot, ..VACANT };
        }
        match layer.zip(source.zip(atlas)) {
            Some((layer, atlas)) => self.layers.entry(entity).or_default().describe((place.slot, layer), atlas, out)?,
            None => self.layers.remove(&entity).into_iter().for_each(|layer| layer.remove(out)),
        }
        out.looks.push(LookRow { slot: place.slot, tie: self.rank.wrapping_add(entity.index()), ..row });
        Ok(())
    }

    fn hide(&mut self, entity: Entity, out: &mut Out) {
        let slot = std::mem::replace(&mut self.places.all[entity.index() as usize].slot, NONE);
        if slot != NONE {
            out.looks.push(LookRow { slot, ..LookRow::default() });
            out.slots.give_back(slot);
            self.layers.remove(&entity).into_iter().for_each(|layer| layer.remove(out));
        }
    }

    fn vacate(&mut self, index: usize, out: &mut Out) {
        let entity = self.places.all[index].entity;
        if entity != Entity::NONE {
            self.hide(entity, out);
        }
        self.places.all[index] = VACANT;
        std::mem::take(&mut self.styles[index]).source.into_iter().for_each(|key| self.library.release(key));
    }

    #[cold]
    fn warn(&mut self, entity: Entity, (component, wanted): Fault, world: &World, errors: &mut Vec<Error>) {
        if !std::mem::replace(&mut self.styles[entity.index() as usize].warned, true) {
            errors.push(invalid(world, entity, component, &wanted));
        }
    }
}

impl Places {
    /// Writes where an entity is drawn, unless it is not shown or this frame has that already. One whose matrix is not
    /// finite is shrunk to nothing.
    #[inline]
    fn put(&mut self, entity: Entity, matrix: impl FnOnce() -> [f32; 12], out: &mut Out) {
        let Some(place) = self.all.get_mut(entity.index() as usize) else { return };
        if place.entity != entity || place.slot == NONE || place.placed == self.frame {
            return;
        }
        let columns = matrix();
        let [x, y, mut position] = [0, 3, 9].map(|at| Vec3::new(columns[at], columns[at + 1], columns[at + 2]));
        let mut axes = [x, y];
        if !(x + y + position).element_sum().is_finite() {
            (axes, position) = ([Vec3::ZERO; 2], Vec3::ZERO);
            self.broken.push(entity);
        }
        place.placed = self.frame;
        out.positions.push(PositionRow(place.slot, position));
        if place.axes != axes {
            place.axes = axes;
            out.axes.push(AxesRow(place.slot, axes));
        }
    }
}
