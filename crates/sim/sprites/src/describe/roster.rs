//! Keeps the renderer's slots in step with one World.
//!
//! Invariant: an entity has a slot exactly while it is shown, and is placed at most once a frame. One that only moved
//! takes a short path; any other change makes it read the World again.

use oriel_core::{Error, Guid, Result, SortedMap};
use oriel_ecs::{Changed, Disabled, Entity, Or, QueryState, RemovedState, With, World};
use oriel_frame::sprites::{LookRow, MOST_SLOTS};
use oriel_scene::{GlobalTransform, HeldTextures, Hierarchy, Layers, Poses, Watch, add_descendants, invalid};

use super::{
    Out,
    layers::Layer,
    library::{Key, Library},
    looks::{self, Fault},
    places::{NONE, Place, Places},
};
use crate::{Atlases, Parallax, Sprite, TileLayer};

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

#[derive(Clone, Copy, Default)]
struct Style {
    source: Option<Key>,
    warned: bool,
}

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

    pub fn slot_of(&self, entity: Entity) -> Option<u32> {
        let place = self.places.all.get(entity.index() as usize)?;
        (place.entity == entity && place.slot != NONE).then_some(place.slot)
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
        self.places.put_moved(self.moved.0.read(world), poses, out);
        for (entity, global) in self.moved.1.read(world) {
            self.places.put(entity, || poses.shown(entity, global.columns()), out);
        }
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
            self.places.all.resize_with(self.places.all.len().max(index + 1), Place::vacant);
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
            *place = Place { entity, slot, ..Place::vacant() };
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
        self.places.all[index] = Place::vacant();
        std::mem::take(&mut self.styles[index]).source.into_iter().for_each(|key| self.library.release(key));
    }

    #[cold]
    fn warn(&mut self, entity: Entity, (component, wanted): Fault, world: &World, errors: &mut Vec<Error>) {
        if !std::mem::replace(&mut self.styles[entity.index() as usize].warned, true) {
            errors.push(invalid(world, entity, component, &wanted));
        }
    }
}
