//! Spawning, despawning, inserting and removing.
//!
//! Invariant: each operation is checked in full before it changes anything, and after that it cannot fail.
#![allow(unsafe_code)]

use std::{
    any::TypeId,
    mem::{self, ManuallyDrop},
};

use oriel_core::Result;

use super::{
    BundleId, World,
    graph::{Edge, Write},
    hooks::When,
};
use crate::{
    Bundle, Component, ComponentId, Entity,
    data::{Loose, Parts},
    entity::Location,
};

impl World {
    /// Makes an entity from a component or a tuple of them. What they require is added with its defaults.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Result<Entity> {
        self.add_bundle(None, bundle)
    }

    /// Spawns many entities of one kind, faster than one by one. If one is refused, none is spawned.
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Result<Vec<Entity>> {
        let (mut bundles, bundle) = (bundles.into_iter(), self.typed_bundle(TypeId::of::<B>(), B::parts)?);
        if !self.graph.shape(bundle).simple {
            let all: Vec<_> = bundles.collect();
            self.pending.clear();
            for (index, values) in all.iter().enumerate() {
                // SAFETY: `values` is a `B`.
                unsafe { self.check_bundle(self.entities.upcoming(index), bundle, std::ptr::from_ref(values).cast()) }?;
            }
            return all.into_iter().map(|bundle| self.spawn(bundle)).collect();
        }
        // Bundles are made a few at a time, so that they are still in the cache when they are moved.
        let few = (8192 / size_of::<B>().max(1)).max(1);
        let (mut spawned, mut made) = (Vec::with_capacity(bundles.size_hint().0), Vec::with_capacity(few));
        loop {
            made.extend(bundles.by_ref().take(few));
            let (count, to_come) = (made.len(), bundles.size_hint().0);
            if count == 0 {
                return Ok(spawned);
            }
            // SAFETY: `made` holds `count` bundles, and gives them up.
            unsafe {
                made.set_len(0);
                let values = made.as_ptr().cast();
                spawned.extend_from_slice(self.append(bundle, values, size_of::<B>(), count, to_come));
            }
        }
    }

    /// Spawns `count` simple bundles that lie `stride` apart, and makes room for more.
    ///
    /// # Safety
    /// `values` must hold that many of the bundle, which are moved out.
    unsafe fn append(
        &mut self,
        bundle: BundleId,
        values: *const u8,
        stride: usize,
        count: usize,
        more: usize,
    ) -> &[Entity] {
        let (edge, now) = (self.edge(0, bundle), self.now());
        let Edge { target, writes } = &self.graph.edges[edge];
        let table = &mut self.tables[*target];
        let first = table.len();
        table.reserve(count + more);
        self.entities.reserve(count + more);
        // SAFETY: the edge fills every column of the new rows, each from values of that column's type.
        unsafe {
            table.extend(self.entities.claim_rows(*target, first..first + count), now);
            for &(column, write) in writes {
                let from = if let Write::New(offset) = write { Some(values.add(offset)) } else { None };
                table.fill_many(column, first, from, stride, now);
            }
        }
        &table.entities()[first..]
    }

    /// Gives an entity these components, replacing those that it has. Inserting `ChildOf` reparents it.
    #[inline]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<()> {
        self.add_bundle(Some(entity), bundle).map(drop)
    }

    #[inline]
    fn add_bundle<B: Bundle>(&mut self, entity: Option<Entity>, bundle: B) -> Result<Entity> {
        let bundle = ManuallyDrop::new(bundle);
        // SAFETY: `bundle` is a `B`, and is dropped only if it was not taken.
        let added = unsafe { self.add_typed(entity, TypeId::of::<B>(), B::parts, (&raw const bundle).cast()) };
        if added.is_err() {
            drop(ManuallyDrop::into_inner(bundle));
        }
        self.settle();
        added
    }

    /// Takes `T` from an entity, if it has one. Nothing that `T` required, or that requires `T`, goes with it.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Result<()> {
        match self.id_of::<T>() {
            Some(id) => self.remove_id(entity, id),
            None => self.entities.locate(entity).map(drop),
        }
    }

    /// Like [`Self::remove`], by id.
    pub fn remove_id(&mut self, entity: Entity, id: ComponentId) -> Result<()> {
        let at = self.entities.locate(entity)?;
        if self.tables[at.table].has(id) && !self.registry[id].is_read_only() && !self.hooked.contains(&id) {
            self.depart(entity, id);
            self.drop_column(entity, at, id);
            return Ok(());
        }
        self.check_removable(id)?;
        self.take(entity, id);
        self.settle();
        Ok(())
    }

    /// Ends an entity and all of its descendants.
    pub fn despawn(&mut self, entity: Entity) -> Result<()> {
        self.entities.locate(entity)?;
        self.end_subtree(entity);
        self.settle();
        Ok(())
    }

    /// Inserts into `entity`, or spawns.
    pub(crate) fn add_loose(&mut self, entity: Option<Entity>, loose: Loose) -> Result<Entity> {
        let entity = loose.hand_over(|parts, values| {
            let bundle = self.bundle(parts)?;
            // SAFETY: `hand_over` laid the values out as `parts` says, and gives them up on success.
            unsafe { self.add(entity, bundle, values) }
        })?;
        self.settle();
        Ok(entity)
    }

    /// # Safety
    /// As for `add`, with a value of the type that `ty` and `parts` describe.
    unsafe fn add_typed(
        &mut self,
        entity: Option<Entity>,
        ty: TypeId,
        parts: Parts,
        values: *const u8,
    ) -> Result<Entity> {
        let bundle = self.typed_bundle(ty, parts)?;
        // SAFETY: the caller gives a value of the bundle's type.
        unsafe { self.add(entity, bundle, values) }
    }

    /// # Safety
    /// `values` must hold the bundle, aligned or not. On success it has been moved out.
    #[inline(always)]
    unsafe fn add(&mut self, entity: Option<Entity>, bundle: BundleId, values: *const u8) -> Result<Entity> {
        let at = entity.map(|entity| self.entities.locate(entity)).transpose()?;
        // SAFETY: as the caller says.
        unsafe {
            if self.graph.shape(bundle).simple {
                let entity = entity.unwrap_or_else(|| self.entities.claim());
                self.write(entity, at, bundle, values);
                return Ok(entity);
            }
            self.pending.clear();
            self.check_bundle(entity.unwrap_or_else(|| self.entities.upcoming(0)), bundle, values)?;
            let entity = entity.unwrap_or_else(|| self.entities.claim());
            self.give(entity, bundle, values);
            Ok(entity)
        }
    }

    /// Moves a checked bundle into an entity that is alive or claimed.
    ///
    /// # Safety
    /// `values` must hold the bundle, aligned or not, which is not used again.
    pub(crate) unsafe fn give(&mut self, entity: Entity, bundle: BundleId, values: *const u8) {
        let (at, shape) = (self.entities.find(entity), self.graph.shape(bundle));
        if shape.simple {
            // SAFETY: as the caller says.
            return unsafe { self.write(entity, at, bundle, values) };
        }
        let (parts, closure) = (shape.parts.clone(), shape.closure.clone());
        for part in parts.iter() {
            // SAFETY: the part lies at that offset.
            if let Some(target) = unsafe { self.target_in(part.id, values.add(part.offset)) } {
                self.retarget(entity, part.id, Some(target));
            }
        }
        // SAFETY: as the caller says. Linking may have moved the row, so it is found again.
        unsafe { self.write(entity, self.entities.find(entity), bundle, values) };
        // Every tag is on before the first hook looks.
        let mut gained = mem::take(&mut self.pending.gained);
        for &id in closure.iter() {
            let sparse = self.registry[id].declaration.rules.sparse;
            let had = || at.is_some_and(|at| self.tables[at.table].has(id));
            if (!sparse && !had()) || (sparse && self.extras_mut(id).tags.set(entity, true)) {
                gained.push(id);
            }
        }
        gained.drain(..).for_each(|id| self.call_hooks(When::Add, entity, id));
        self.pending.gained = gained;
    }

    /// The target that a value of `id` names, if `id` is a relationship.
    ///
    /// # Safety
    /// `value` must hold a value of that component, aligned or not.
    pub(super) unsafe fn target_in(&self, id: ComponentId, value: *const u8) -> Option<Entity> {
        let offset = self.registry[id].list.and_then(|_| self.registry[id].declaration.first_field::<Entity>())?;
        // SAFETY: the value has an `Entity` at that offset.
        Some(unsafe { value.add(offset).cast::<Entity>().read_unaligned() })
    }

    /// Checks a bundle against the World as it will be after what is pending, and adds it to that.
    ///
    /// # Safety
    /// `values` must hold the bundle, aligned or not.
    pub(crate) unsafe fn check_bundle(&mut self, entity: Entity, bundle: BundleId, values: *const u8) -> Result<()> {
        let shape = self.graph.shape(bundle);
        if shape.simple {
            return Ok(());
        }
        let (parts, closure) = (shape.parts.clone(), shape.closure.clone());
        for part in parts.iter() {
            self.check_removable(part.id)?;
            // SAFETY: the part lies at that offset.
            if let Some(target) = unsafe { self.target_in(part.id, values.add(part.offset)) } {
                self.check_link(entity, part.id, target)?;
            }
        }
        closure.iter().try_for_each(|&id| self.check_limit(entity, id))
    }

    /// Moves the row, or makes it, and writes the bundle's columns.
    ///
    /// # Safety
    /// `values` must hold the bundle, whose columns are moved out. `at` must be where the entity is, if it has a row.
    #[inline(always)]
    unsafe fn write(&mut self, entity: Entity, at: Option<Location>, bundle: BundleId, values: *const u8) {
        let (edge, now) = (self.edge(at.map_or(0, |at| at.table), bundle), self.now());
        let target = self.graph.edges[edge].target;
        // SAFETY: the edge fills each column that the move leaves empty, from a value of that column's type.
        unsafe {
            let row = match at {
                Some(at) if at.table == target => at.row,
                Some(at) => self.relocate(entity, at, target),
                None => {
                    let row = self.tables[target].push(entity, now);
                    self.entities.place(entity, target, row);
                    row
                }
            };
            let table = &mut self.tables[target];
            for &(column, write) in &self.graph.edges[edge].writes {
                match write {
                    Write::New(offset) => table.fill(column, Some(values.add(offset)), now),
                    Write::Replace(offset) => table.replace(column, row, values.add(offset), now),
                    Write::Default => table.fill(column, None, now),
                }
            }
        }
    }

    /// Returns the new row.
    ///
    /// # Safety
    /// The caller must fill the columns that only the target has.
    #[inline(always)]
    unsafe fn relocate(&mut self, entity: Entity, at: Location, target: usize) -> usize {
        let now = self.now();
        let [from, to] = self.tables.get_disjoint_mut([at.table, target]).expect("two tables");
        // SAFETY: as the caller says.
        if let Some(moved) = unsafe { from.move_to(at.row, Some(to), now) } {
            self.entities.place(moved, at.table, at.row);
        }
        self.entities.place(entity, target, to.len() - 1);
        to.len() - 1
    }

    /// Gives a living entity a component's default, with no check and no hook.
    pub(super) fn give_default(&mut self, entity: Entity, id: ComponentId) {
        let (Some(at), now) = (self.entities.find(entity), self.now()) else { return };
        let target = self.table_toggling(at.table, id);
        let column = self.tables[target].position(id).expect("the entity lacked it");
        // SAFETY: the target has one more column, which is filled.
        unsafe {
            self.relocate(entity, at, target);
            self.tables[target].fill(column, None, now);
        }
    }

    /// Removes a component, if the entity has it.
    pub(crate) fn take(&mut self, entity: Entity, id: ComponentId) {
        if !self.has_id(entity, id) {
            return;
        }
        if !self.hooked.is_empty() {
            self.call_hooks(When::Remove, entity, id);
        }
        self.depart(entity, id);
        if self.registry[id].list.is_some() {
            self.retarget(entity, id, None);
        }
        if let Some(at) = self.entities.find(entity).filter(|at| self.tables[at.table].has(id)) {
            self.drop_column(entity, at, id);
        } else {
            self.extras_mut(id).tags.set(entity, false);
        }
    }

    /// The entity's table must have the column.
    fn drop_column(&mut self, entity: Entity, at: Location, id: ComponentId) {
        let target = self.table_toggling(at.table, id);
        // SAFETY: the target has no column that the source lacks.
        unsafe { self.relocate(entity, at, target) };
    }

    /// Tells readers that the entity is losing this component.
    #[inline]
    fn depart(&mut self, entity: Entity, id: ComponentId) {
        let clock = self.clock();
        if let Some(extras) = self.extras.get_mut(id.index()).filter(|extras| !extras.readers.is_empty()) {
            extras.departures.log.push((clock, entity));
        }
    }

    /// Ends one entity, whose relationships are dealt with.
    pub(super) fn end(&mut self, entity: Entity) {
        let (Some(at), now) = (self.entities.find(entity), self.now()) else { return };
        for index in 0..self.hooked.len() {
            if self.has_id(entity, self.hooked[index]) {
                self.call_hooks(When::Remove, entity, self.hooked[index]);
            }
        }
        for column in 0..self.tables[at.table].columns().len() {
            self.depart(entity, self.tables[at.table].columns()[column].id);
        }
        for index in 0..self.registry.tags.len() {
            let id = self.registry.tags[index];
            if self.extras_mut(id).tags.set(entity, false) {
                self.depart(entity, id);
            }
        }
        if let Some(moved) = self.tables[at.table].swap_remove(at.row, now) {
            self.entities.place(moved, at.table, at.row);
        }
        self.entities.release(entity);
    }
}
