//! Keeps the renderer's instances in step with a World's `MeshRenderer`s.
//!
//! Invariant: an entity has a slot exactly while it is shown, and each slot is written at most once a frame. An
//! entity that only moved takes a short path; any other change makes it read the World again.

use oriel_assets::Registry;
use oriel_core::{Error, Guid, Result, SortedMap};
use oriel_ecs::{Changed, Entity, Or, QueryState, RemovedState, With, World};
use oriel_frame::channels::InstanceRow;

use super::{
    Outbox,
    copies::Copies,
    looks::Looks,
    models::Look,
    outbox::recycle,
    transforms::{Moved, Spot},
};
use crate::{
    GlobalTransform, Instances, MeshRenderer,
    columns::IDENTITY,
    motion::Poses,
    tree::{invalid, is_shown},
};

const NONE: u32 = InstanceRow::EMPTY;
/// In place of a frame's number: it must be placed in this one, moved or not.
const DUE: u32 = u32::MAX;
const MAY_COPY: bool = oriel_core::lean::may_meet(&["Instances"]);

type CopiesChanged = (With<Instances>, Or<(Changed<Instances>, Changed<GlobalTransform>)>);

pub struct Meshes {
    moved: QueryState<(Entity, &'static GlobalTransform), Moved>,
    globals: QueryState<&'static GlobalTransform>,
    changed: QueryState<Entity, Changed<MeshRenderer>>,
    removed: RemovedState<MeshRenderer>,
    copies_changed: QueryState<Entity, CopiesChanged>,
    copies_removed: RemovedState<Instances>,
    looks: Looks,
    /// Both by entity index.
    records: Vec<Record>,
    spots: Vec<Spot>,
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
    warned: bool,
}

const VACANT: Record = Record { entity: Entity::NONE, model: NONE, warned: false };

impl Meshes {
    pub fn new(world: &mut World) -> Result<Self> {
        Ok(Self {
            moved: QueryState::new(world)?,
            globals: QueryState::new(world)?,
            changed: QueryState::new(world)?,
            removed: RemovedState::new(world)?,
            copies_changed: QueryState::new(world)?,
            copies_removed: RemovedState::new(world)?,
            looks: Looks::new(world)?,
            records: Vec::new(),
            spots: Vec::new(),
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
        let index = entity.index() as usize;
        let spot = self.spots.get(index).filter(|it| it.slot != NONE && self.records[index].entity == entity);
        let copies = || self.copies.get(&entity).map_or(&[][..], |copies| &copies.slots);
        spot.map_or_else(copies, |spot| std::slice::from_ref(&spot.slot))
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
        self.frame = self.frame % (DUE - 1) + 1;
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
            self.refresh(self.dirty[at], world, registry, out);
        }

        let mut broken = out.place_moved(self.moved.read(world), &self.spots, self.frame, poses);
        self.place_the_rest(&mut broken, poses, out);
        broken.into_iter().for_each(|entity| self.warn(entity, "Transform", "finite numbers", world, out));
    }

    /// Places those that are due for some other reason than having moved. `broken` are due too, and it leaves there
    /// those that are drawn and not finite.
    fn place_the_rest(&mut self, broken: &mut Vec<Entity>, poses: Poses, out: &mut Outbox) {
        let Self { records, spots, copies, dirty, smoothed, frame, .. } = self;
        let (globals, given) = (self.globals.read(poses.world), std::mem::take(broken));
        let mut place = |entity: Entity, only_if_due: bool| {
            let index = entity.index() as usize;
            let Some(Spot { slot, placed }) = spots.get_mut(index) else { return };
            let placed = placed.get_mut();
            if *placed == *frame || (only_if_due && *placed != DUE) || records[index].entity != entity {
                return;
            }
            *placed = *frame;
            let matrix = poses.shown(entity, globals.find(entity).map_or(&IDENTITY, GlobalTransform::columns));
            let finite = if *slot != NONE {
                out.place(*slot, &matrix)
            } else if MAY_COPY
                && let (Some(copies), Some(rows)) = (copies.get_mut(&entity), poses.world.try_get(entity))
            {
                copies.describe(rows, records[index].model, matrix, out)
            } else {
                true
            };
            if !finite {
                broken.push(entity);
            }
        };
        dirty.iter().for_each(|&entity| place(entity, true));
        given.into_iter().for_each(|entity| place(entity, false));
        let earlier = smoothed.len();
        smoothed.extend(poses.smoothed());
        smoothed.iter().for_each(|&entity| place(entity, false));
        smoothed.drain(..earlier);
    }

    fn refresh(&mut self, entity: Entity, world: &World, registry: &Registry, out: &mut Outbox) {
        let index = entity.index() as usize;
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
            self.spots.resize_with(self.records.len(), || Spot { slot: NONE, placed: 0.into() });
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
        let (record, spot) = (self.records[index], &mut self.spots[index]);
        let shown = record.model != NONE && is_shown(world, entity);
        let copies = MAY_COPY && world.has::<Instances>(entity);
        match (shown && !copies, spot.slot) {
            (true, NONE) => spot.slot = out.add(record.model),
            (true, slot) if record.model != old => {
                return out.instances.push(InstanceRow { slot, model: record.model });
            }
            (true, _) => return,
            (false, _) => out.remove(std::mem::replace(&mut spot.slot, NONE)),
        }
        if shown && copies {
            self.copies.entry(entity).or_default();
        } else if let Some(copies) = self.copies.remove(&entity) {
            copies.remove(out);
        }
        self.spots[index].placed = DUE.into();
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

    fn vacate(&mut self, index: usize, out: &mut Outbox) {
        let Record { entity, model, .. } = std::mem::replace(&mut self.records[index], VACANT);
        out.remove(std::mem::replace(&mut self.spots[index].slot, NONE));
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
