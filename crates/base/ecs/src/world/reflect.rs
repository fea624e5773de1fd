//! Components and resources by name, with their values as JSON.
//!
//! Invariant: every value written here has passed `Schema::check`, and a write that is refused changes nothing.

use oriel_core::{
    Map, Result, Value,
    schema::{References, Schema},
};

use super::{World, resources};
use crate::{
    ComponentId, Declaration, Entity,
    data::{Loose, Role, out_of_range},
};

impl World {
    /// The schema of every component. A built-in one that a game's shadows is called `oriel.Name`.
    pub fn schemas(&self) -> Vec<Schema> {
        self.schemas_of(Role::Component)
    }

    /// The schema of every resource that the World holds and that has one.
    pub fn resource_schemas(&self) -> Vec<Schema> {
        self.schemas_of(Role::Resource)
    }

    /// The schema of every type with this role.
    #[doc(hidden)]
    pub fn schemas_of(&self, role: Role) -> Vec<Schema> {
        let named = |(id, _)| {
            let mut schema = self.declaration(id).schema().clone();
            schema.name = self.component_name(id).into();
            schema
        };
        let present = |&(id, _): &(ComponentId, _)| role != Role::Resource || self.single(id).is_some();
        self.registry.listed(role).filter(present).map(named).collect()
    }

    /// The component that `name` means.
    pub fn component_id(&self, name: &str) -> Result<ComponentId> {
        self.registry.by_name(Role::Component, name)
    }

    /// The shortest name that means this component.
    pub fn component_name(&self, id: ComponentId) -> &str {
        self.registry.public_name(id)
    }

    /// The schema and layout of a component.
    #[doc(hidden)]
    pub fn declaration(&self, id: ComponentId) -> &Declaration {
        &self.registry[id].declaration
    }

    /// An entity's components, in order of name.
    pub fn components_of(&self, entity: Entity) -> Result<Vec<ComponentId>> {
        let columns = self.tables[self.entities.locate(entity)?.table].columns().iter().map(|column| column.id);
        let tags = self.registry.tags.iter().copied().filter(|&id| self.has_tag(entity, id));
        let mut components: Vec<_> = columns.chain(tags).collect();
        components.sort_unstable_by_key(|&id| &self.declaration(id).schema().name);
        Ok(components)
    }

    /// Every field of one of an entity's components, by name.
    pub fn get_fields(&self, entity: Entity, id: ComponentId) -> Result<Map<String, Value>> {
        let tag = || self.has_id(entity, id).then(Map::new);
        let fields = self.record(entity, id).map(|record| record.to_map()).or_else(tag);
        fields.ok_or_else(|| self.missing(entity, self.declaration(id)))
    }

    /// One field, in canonical form.
    pub fn get_field(&self, entity: Entity, component: &str, field: &str) -> Result<Value> {
        let id = self.component_id(component)?;
        let index = self.declaration(id).schema().field_index(field)?;
        let record = self.record(entity, id).ok_or_else(|| self.missing(entity, self.declaration(id)))?;
        Ok(record.get(index))
    }

    /// Writes one field of a component that the entity has. Assets are GUIDs and entities are bits.
    pub fn set_field(&mut self, entity: Entity, component: &str, field: &str, value: &Value) -> Result<()> {
        let id = self.component_id(component)?;
        let schema = self.declaration(id).schema();
        let (index, value) = (schema.field_index(field)?, schema.check(field, value, &mut ())?);
        if self.registry[id].is_read_only() {
            let mut fields = self.get_fields(entity, id)?;
            fields.insert(field.into(), value);
            return self.insert_fields(entity, [(id, &fields)], &mut ());
        }
        self.record_mut(entity, id)?.set(index, &value);
        Ok(())
    }

    /// Writes items of an array field, from `start` on. They must lie within its present length.
    pub fn set_range(
        &mut self,
        entity: Entity,
        component: &str,
        field: &str,
        start: usize,
        items: &[Value],
    ) -> Result<()> {
        let id = self.component_id(component)?;
        let schema = self.declaration(id).schema();
        let (index, items) = (schema.field_index(field)?, schema.check_items(field, items, &mut ())?);
        let record = self.record(entity, id).ok_or_else(|| self.missing(entity, self.declaration(id)))?;
        let (end, length) = (start.saturating_add(items.len()), record.item_count(index));
        if self.registry[id].is_read_only() {
            return Err(self.registry[id].read_only());
        } else if end > length {
            return Err(out_of_range(&format!("{component}.{field}"), end, length));
        }
        self.record_mut(entity, id).map(|mut record| record.set_range(index, start, &items))
    }

    /// Spawns components given as fields by name. Fields that are left out get their defaults. `references` turns
    /// names into entities and assets; `&mut ()` takes only bits and GUIDs.
    pub fn spawn_fields<'a>(
        &mut self,
        components: impl IntoIterator<Item = (ComponentId, &'a Map<String, Value>)>,
        references: &mut dyn References,
    ) -> Result<Entity> {
        let loose = self.build(&mut components.into_iter(), references)?;
        self.add_loose(None, loose)
    }

    /// Like [`Self::spawn_fields`], for an entity that exists. A component that it has is replaced whole.
    pub fn insert_fields<'a>(
        &mut self,
        entity: Entity,
        components: impl IntoIterator<Item = (ComponentId, &'a Map<String, Value>)>,
        references: &mut dyn References,
    ) -> Result<()> {
        let loose = self.build(&mut components.into_iter(), references)?;
        self.add_loose(Some(entity), loose).map(drop)
    }

    pub(crate) fn build(
        &self,
        components: &mut dyn Iterator<Item = (ComponentId, &Map<String, Value>)>,
        references: &mut dyn References,
    ) -> Result<Loose> {
        let mut loose = Loose::default();
        for (id, fields) in components {
            let (declaration, schema) = (&self.registry[id].declaration, self.declaration(id).schema());
            if self.registry[id].role != Role::Component {
                return Err(declaration.invalid("it is not a component"));
            }
            let mut record = loose.push(id, declaration);
            for (name, value) in fields {
                record.set(schema.field_index(name)?, &schema.check(name, value, references)?);
            }
        }
        Ok(loose)
    }

    /// Adds a resource that has no Rust type, with its defaults.
    pub fn declare_resource(&mut self, declaration: Declaration) -> Result<ComponentId> {
        self.declare_as(Role::Resource, declaration)
    }

    fn held_resource(&self, name: &str) -> Result<ComponentId> {
        let id = self.registry.by_name(Role::Resource, name)?;
        self.single(id).map(|_| id).ok_or_else(|| resources::missing(name))
    }

    /// Every field of a resource, by name.
    pub fn get_resource_fields(&self, resource: &str) -> Result<Map<String, Value>> {
        let table = self.single(self.held_resource(resource)?);
        Ok(table.map(|table| table.record(0, 0).to_map()).unwrap_or_default())
    }

    /// Writes one field of a resource.
    pub fn set_resource_field(&mut self, resource: &str, field: &str, value: &Value) -> Result<()> {
        let (id, now) = (self.held_resource(resource)?, self.now());
        let schema = self.declaration(id).schema();
        let (index, value) = (schema.field_index(field)?, schema.check(field, value, &mut ())?);
        self.single_mut(id).record_mut(0, 0, now).set(index, &value);
        Ok(())
    }
}
