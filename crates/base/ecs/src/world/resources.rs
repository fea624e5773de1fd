//! Resources: values of which a World holds one.

use oriel_core::{Error, Result, codes};

use super::World;
use crate::{
    ComponentId, Resource,
    data::Role,
    storage::{Table, grown},
};

impl World {
    /// Adds a resource, or replaces it. If another resource has its name, that is reported and nothing changes.
    pub fn insert_resource<T: Resource>(&mut self, value: T) {
        self.try_insert_resource(value).unwrap_or_else(|error| self.report(error));
    }

    /// Like [`Self::insert_resource`], but returns the failure.
    #[doc(hidden)]
    pub fn try_insert_resource<T: Resource>(&mut self, value: T) -> Result<()> {
        let (id, now) = (self.registry.of::<T>(Role::Resource, T::declaration)?, self.now());
        self.single_mut(id).put(0, value, now);
        Ok(())
    }

    /// Takes a resource out of the World.
    pub fn remove_resource<T: Resource>(&mut self) -> Option<T> {
        let id = self.registry.find::<T>(Role::Resource)?;
        self.single_mut(id).take_only()
    }

    /// Whether the World holds a `T`.
    pub fn has_resource<T: Resource>(&self) -> bool {
        self.registry.find::<T>(Role::Resource).and_then(|id| self.single(id)).is_some()
    }

    /// The World's `T`.
    pub fn resource<T: Resource>(&self) -> Result<&T> {
        let table = self.registry.find::<T>(Role::Resource).and_then(|id| self.single(id));
        table.map(|table| table.record(0, 0).downcast()).ok_or_else(|| missing(std::any::type_name::<T>()))
    }

    /// The World's `T`, which is marked as changed.
    pub fn resource_mut<T: Resource>(&mut self) -> Result<&mut T> {
        let id = self.registry.find::<T>(Role::Resource).filter(|&id| self.single(id).is_some());
        let (id, now) = (id.ok_or_else(|| missing(std::any::type_name::<T>()))?, self.now());
        Ok(self.single_mut(id).record_mut(0, 0, now).downcast())
    }

    /// The table of a resource or event, unless it is empty.
    #[inline]
    pub(crate) fn single(&self, id: ComponentId) -> Option<&Table> {
        self.singles.get(id.index())?.as_ref().filter(|table| table.len() > 0)
    }

    pub(crate) fn single_mut(&mut self, id: ComponentId) -> &mut Table {
        let table = || Table::new([(id, self.registry[id].declaration.clone())]);
        grown(&mut self.singles, id.index()).get_or_insert_with(table)
    }
}

#[cold]
pub(crate) fn missing(name: &str) -> Error {
    codes::ResourceMissing { resource: name.rsplit("::").next().filter(|_| !name.contains('<')).unwrap_or(name).into() }
        .into()
}
