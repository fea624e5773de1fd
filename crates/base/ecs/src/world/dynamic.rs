//! Components, resources and events alike, by id. This is how scripts reach what they do not read in place.
//!
//! Invariant: a resource is the same whichever entity is named. Bytes are given only for plain fields.

use oriel_core::{Map, Result, Value, codes};

use super::{World, resources};
use crate::{
    ComponentId, Declaration, Entity, Role, Since,
    data::{Record, RecordMut},
};

#[doc(hidden)]
impl World {
    /// Adds a type that has no Rust type. A resource gets its defaults, unless it has a value already.
    pub fn declare_as(&mut self, role: Role, declaration: Declaration) -> Result<ComponentId> {
        let (id, now) = (self.registry.add(role, declaration)?, self.now());
        if role == Role::Resource && self.single(id).is_none() {
            self.single_mut(id).push_default(Entity::NONE, now);
        }
        Ok(id)
    }

    /// Forgets a type's name, or knows it again, and leaves its values alone.
    pub fn set_declared(&mut self, id: ComponentId, declared: bool) -> Result<()> {
        self.registry.unlist(id);
        if declared { self.registry.relist(id).map(drop) } else { Ok(()) }
    }

    /// The type with this role that `name` means.
    pub fn type_named(&self, role: Role, name: &str) -> Result<ComponentId> {
        self.registry.by_name(role, name)
    }

    /// The type with this [`ComponentId::index`], if it has a schema.
    pub fn type_at(&self, index: u32) -> Option<ComponentId> {
        self.registry.at_index(index)
    }

    /// What a type is used as.
    pub fn role(&self, id: ComponentId) -> Role {
        self.registry[id].role
    }

    /// Whether the entity has this component, or the World this resource.
    pub fn holds(&self, entity: Entity, id: ComponentId) -> bool {
        if self.role(id) == Role::Resource { self.single(id).is_some() } else { self.has_id(entity, id) }
    }

    /// Says why, if [`Self::holds`] is false.
    pub fn check_holds(&self, entity: Entity, id: ComponentId) -> Result<()> {
        if self.holds(entity, id) { Ok(()) } else { self.value(entity, id).map(drop) }
    }

    /// One field, in canonical form. `field` must be one of the type's.
    pub fn field(&self, entity: Entity, id: ComponentId, field: usize) -> Result<Value> {
        Ok(self.value(entity, id)?.get(field))
    }

    /// Checks a value, and writes it to one field.
    pub fn write_field(&mut self, entity: Entity, id: ComponentId, field: usize, value: &Value) -> Result<()> {
        let schema = self.declaration(id).schema();
        let value = schema.check(&schema.fields[field].name, value, &mut ())?;
        self.value_mut(entity, id).map(|mut record| record.set(field, &value))
    }

    /// The bytes of a field, if it is plain.
    pub fn plain_field(&self, entity: Entity, id: ComponentId, field: usize) -> Result<Option<&[u8]>> {
        Ok(self.value(entity, id)?.plain(field))
    }

    /// Like [`Self::plain_field`]. The value is marked as changed.
    pub fn plain_field_mut(&mut self, entity: Entity, id: ComponentId, field: usize) -> Result<Option<&mut [u8]>> {
        Ok(self.value_mut(entity, id)?.plain(field))
    }

    /// Whether a resource was written since a system's last run.
    pub fn resource_changed(&self, id: ComponentId, since: Since) -> bool {
        self.single(id).is_some_and(|table| table.columns()[0].stamps.get(0).0 > self.stamp(since.last_run))
    }

    /// Sends an event. Fields that are left out get their defaults.
    pub fn send_fields(&mut self, id: ComponentId, fields: &Map<String, Value>) -> Result<()> {
        let (schema, now) = (self.declaration(id).schema(), self.now());
        if self.role(id) != Role::Event {
            return Err(self.declaration(id).invalid("it is not an event"));
        }
        let check = |(name, value): (&String, _)| Ok((schema.field_index(name)?, schema.check(name, value, &mut ())?));
        let values = fields.iter().map(check).collect::<Result<Vec<_>>>()?;
        let table = self.single_mut(id);
        table.push_default(Entity::NONE, now);
        let mut record = table.record_mut(0, table.len() - 1, now);
        values.iter().for_each(|(field, value)| record.set(*field, value));
        Ok(())
    }

    /// The events that a system which reads them has yet to see.
    pub fn events_since(&self, id: ComponentId, since: Since) -> Vec<Map<String, Value>> {
        let Some(table) = self.single(id) else { return Vec::new() };
        (self.events_until(id, since.last_turn)..table.len()).map(|row| table.record(0, row).to_map()).collect()
    }

    /// The removals that a system which reads them has yet to see.
    pub fn removed_since(&self, id: ComponentId, since: Since) -> Vec<Entity> {
        let log = self.extras.get(id.index()).map_or(&[][..], |extras| extras.departures.after(since.last_turn));
        log.iter().map(|departure| departure.1).collect()
    }

    fn value(&self, entity: Entity, id: ComponentId) -> Result<Record<'_>> {
        match self.role(id) {
            Role::Component => self.record(entity, id).ok_or_else(|| self.missing(entity, self.declaration(id))),
            Role::Resource => {
                self.single(id).map(|it| it.record(0, 0)).ok_or_else(|| resources::missing(self.component_name(id)))
            }
            Role::Event => Err(codes::UnknownComponent { component: self.registry[id].name() }.into()),
        }
    }

    fn value_mut(&mut self, entity: Entity, id: ComponentId) -> Result<RecordMut<'_>> {
        self.value(entity, id)?;
        let now = self.now();
        match self.role(id) {
            _ if self.registry[id].is_read_only() => Err(self.registry[id].read_only()),
            Role::Component => self.record_mut(entity, id),
            _ => Ok(self.single_mut(id).record_mut(0, 0, now)),
        }
    }
}
