//! Keeps the renderer's instances in step with a World's `MeshRenderer`s.
//!
//! Invariant: an entity has a slot exactly while it is shown, and each slot is written at most once a frame. An
//! entity that only moved takes a short path; any other change makes it read the World again.

use oriel_assets::Registry;
use oriel_core::{Error, Guid, Result, SortedMap, math::Affine3A};
use oriel_ecs::{Changed, Entity, Or, QueryState, RemovedState, With, Without, World};
use oriel_frame::channels::InstanceRow;

use super::{Outbox, copies::Copies, looks::Looks, models::Look, recycle};
use crate::{
    GlobalTransform, Instances, MeshRenderer,
    motion::Poses,
    tree::{invalid, is_shown},
};

const NONE: u32 = InstanceRow::EMPTY;
const MAY_COPY: bool = oriel_core::lean::may_meet(&["Instances"]);

type Moved = (Changed<GlobalTransform>, With<MeshRenderer>, Without<Instances>);
type CopiesChanged = (With<Instances>, Or<(Changed<Instances>, Changed<GlobalTransform>)>);

pub struct Meshes {
    moved: QueryState<(Entity, &'static GlobalTransform), Moved>,
    changed: QueryState<Entity, Changed<MeshRenderer>>,
    removed: RemovedState<MeshRenderer>,
    copies_changed: QueryState<Entity, CopiesChanged>,
    copies_removed: RemovedState<Instances>,
    looks: Looks,
    /// By entity index.
    records: Vec<Record>,
    copies: SortedMap<Entity, Copies>,
    failed: SortedMap<Entity, Error>,
    /// Those that the last frame read from the World again.
    dirty: Vec<Entity>,
    /// Drawn between two steps in the last frame, so due again even if they have not moved.
    smoothed: Vec<Entity>,
    frame: u32,
}

#[derive(Clone, Copy)]
struct Record {
    entity: Entity,
    model: u32,
    slot: u32,
    /// The frame in which its transform was last written.
    placed: u32,
    warned: bool,
}

const VACANT: Record = Record { entity: Entity::NONE, model: NONE, slot: NONE, placed: 0, warned: false };

impl Meshes {
    pub fn new(world: &mut World) -> Result<Self> {
        Ok(Self {
            moved: QueryState::new(world)?,
            changed: QueryState::new(world)?,
            removed: RemovedState::new(world)?,
            copies_changed: QueryState::new(world)?,
            copies_removed: RemovedState::new(world)?,
            looks: Looks::new(world)?,
            records: Vec::new(),
            copies: SortedMap::new(),
            failed: SortedMap::new(),
            dirty: Vec::new(),
            smoothed: Vec::new(),
            frame: 0,
        })
    }

    pub fn lacking(&self) -> Option<&Error> {
        self.failed.values().next()
    }

    pub fn failure_of(&self, entity: Entity) -> Option<&Error> {
        self.failed.get(&entity)
    }

    /// Every entity that has had a `MeshRenderer` since it was last described, with its slots.
    pub fn all_slots(&self) -> impl Iterator<Item = (Entity, &[u32])> {
        self.records.iter().map(|record| (record.entity, self.slots(record.entity)))
    }

    /// The entities whose slots may have changed in the last frame.
    pub fn refreshed(&self) -> &[Entity] {
        &self.dirty
    }

    /// The slots that an entity is drawn in.
    pub fn slots(&self, entity: Entity) -> &[u32] {
        let record = self.records.get(entity.index() as usize).filter(|it| it.entity == entity && it.slot != NONE);
        let copies = || self.copies.get(&entity).map_or(&[][..], |copies| &copies.slots);
        record.map_or_else(copies, |record| std::slice::from_ref(&record.slot))
    }

    pub fn describe(
        &mut self,
        poses: Poses,
        touched: &[Entity],
        renewed: &[Guid],
        registry: &Registry,
        out: &mut Outbox,
    ) {
        let world = poses.world;
        self.frame = self.frame.wrapping_add(1);
        recycle(&mut self.dirty);
        self.dirty.extend(self.removed.read(world));
        // An asset that was missing may have come.
        self.dirty.extend(self.failed.keys().take_while(|_| !renewed.is_empty()));
        self.looks.gather(world, renewed, &mut self.dirty);
        self.dirty.extend(self.changed.read(world));
        if MAY_COPY {
            self.dirty.extend(self.copies_removed.read(world));
            self.dirty.extend(self.copies_changed.read(world));
        }
        self.dirty.extend(touched);
        for at in 0..self.dirty.len() {
            self.refresh(self.dirty[at], poses, registry, out);
        }

        for moved in poses.moves {
            self.pose(moved.entity, || moved.shown(poses.latest(moved.entity), poses.fraction), world, out);
        }
        for at in 0..self.smoothed.len() {
            let entity = self.smoothed[at];
            self.pose(entity, || poses.latest(entity), world, out);
        }
        self.smoothed.clear();
        self.smoothed.extend(poses.moves.iter().map(|moved| moved.entity));
        self.describe_moved(world, out);
    }

    /// The short path, for those that are not placed yet.
    fn describe_moved(&mut self, world: &World, out: &mut Outbox) {
        let mut broken = Vec::new();
        for (entity, global) in self.moved.read(world) {
            let Some(record) = self.records.get_mut(entity.index() as usize) else { continue };
            if record.slot != NONE && record.placed != self.frame && !out.place(record.slot, &global.matrix) {
                broken.push(entity);
            }
        }
        broken.into_iter().for_each(|entity| self.warn(entity, "Transform", "finite numbers", world, out));
    }

    fn refresh(&mut self, entity: Entity, poses: Poses, registry: &Registry, out: &mut Outbox) {
        let (world, index) = (poses.world, entity.index() as usize);
        let renderer = world.try_get::<MeshRenderer>(entity);
        let occupant = self.records.get(index).map_or(Entity::NONE, |record| record.entity);
        let Some(renderer) = renderer else {
            if occupant == entity {
                self.vacate(index, out);
            }
            return;
        };
        if occupant != entity {
            self.records.resize(self.records.len().max(index + 1), VACANT);
            self.vacate(index, out);
            self.records[index].entity = entity;
        }
        if renderer.mesh.is_none() {
            self.warn(entity, "MeshRenderer", "a `mesh`", world, out);
        }

        let look = self.looks.of(world, entity, renderer, registry, out);
        let old = self.records[index].model;
        if old == NONE || *out.models.get(old) != look {
            self.records[index].model = self.acquire(entity, look, registry, out);
            out.release(old);
        }
        let record = &mut self.records[index];
        let shown = record.model != NONE && is_shown(world, entity);
        let copies = MAY_COPY && world.has::<Instances>(entity);
        match (shown && !copies, record.slot) {
            (true, NONE) => record.slot = out.add(record.model),
            (true, slot) if record.model != old => {
                return out.instances.push(InstanceRow { slot, model: record.model });
            }
            (true, _) => return,
            (false, _) => out.remove(std::mem::replace(&mut record.slot, NONE)),
        }
        if shown && copies {
            self.copies.entry(entity).or_default();
        } else if let Some(copies) = self.copies.remove(&entity) {
            copies.remove(out);
        }
        self.pose(entity, || poses.of(entity), world, out);
    }

    fn acquire(&mut self, entity: Entity, look: Look, registry: &Registry, out: &mut Outbox) -> u32 {
        let known = self.failed.remove(&entity);
        if look.model.mesh.is_none() {
            return NONE;
        }
        out.models.acquire(look, registry).unwrap_or_else(|error| {
            if known.as_ref() != Some(&error) && out.errors.last() != Some(&error) {
                out.errors.push(error.clone());
            }
            self.failed.insert(entity, error);
            NONE
        })
    }

    /// Writes where an entity is drawn, unless it is not shown or this frame has that already.
    fn pose(&mut self, entity: Entity, matrix: impl FnOnce() -> Affine3A, world: &World, out: &mut Outbox) {
        let record = self.records.get_mut(entity.index() as usize);
        let Some(record) = record.filter(|record| record.entity == entity && record.placed != self.frame) else {
            return;
        };
        let finite = match (self.copies.get_mut(&entity), record.slot) {
            (Some(copies), _) if MAY_COPY => {
                world.try_get(entity).is_none_or(|instances| copies.describe(instances, record.model, matrix(), out))
            }
            (_, NONE) => return,
            (_, slot) => out.place(slot, &matrix()),
        };
        record.placed = self.frame;
        if !finite {
            self.warn(entity, "Transform", "finite numbers", world, out);
        }
    }

    fn vacate(&mut self, index: usize, out: &mut Outbox) {
        let Record { entity, model, slot, .. } = std::mem::replace(&mut self.records[index], VACANT);
        out.remove(slot);
        out.release(model);
        self.looks.forget(entity, out);
        self.failed.remove(&entity);
        self.copies.remove(&entity).into_iter().for_each(|copies| copies.remove(out));
    }

    #[cold]
    fn warn(&mut self, entity: Entity, component: &str, wanted: &str, world: &World, out: &mut Outbox) {
        if !std::mem::replace(&mut self.records[entity.index() as usize].warned, true) {
            out.errors.push(invalid(world, entity, component, wanted));
        }
    }
}
