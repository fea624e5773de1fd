//! Moves the values of a type to a new declaration of it, as when code is reloaded.
//!
//! Invariant: to the game, nothing has happened. No hook is called, and each value keeps the moments at which it was
//! added and last changed.

use oriel_core::{Map, Result, Value, schema::Schema};

use super::save::fits;
use crate::{
    ComponentId, Entity, Role, World,
    data::{Loose, RecordMut},
};

/// Gives each field the old value of its name, unless that no longer fits.
fn carry(mut record: RecordMut, schema: &Schema, old: &Map<String, Value>) {
    for (index, field) in schema.fields.iter().enumerate() {
        let Some(value) = old.get(&field.name) else { continue };
        if fits(&field.ty, value) {
            record.set(index, value);
        } else if let Ok(value) = schema.check(&field.name, value, &mut ()) {
            record.set(index, &value);
        }
    }
}

impl World {
    /// Moves every value of `old` to `new`, which has the same role, matching fields by name. An entity that cannot
    /// take the new one, as for a limit, is reported.
    #[doc(hidden)]
    pub fn migrate(&mut self, old: ComponentId, new: ComponentId) {
        let hooked = std::mem::take(&mut self.hooked);
        if self.role(old) != Role::Component {
            self.migrate_singles(old, new);
        } else if self.registry[old].list_of.is_none() {
            // A relationship's list is filled by its sources as they move.
            for entity in self.holders(old).collect::<Vec<_>>() {
                self.migrate_row(entity, old, new).unwrap_or_else(|error| self.report(error));
            }
        }
        self.hooked = hooked;
    }

    fn migrate_row(&mut self, entity: Entity, old: ComponentId, new: ComponentId) -> Result<()> {
        let (declaration, mut loose) = (&self.registry[new].declaration, Loose::default());
        carry(loose.push(new, declaration), declaration.schema(), &self.get_fields(entity, old)?);
        let at = self.entities.locate(entity)?;
        let stamps = self.tables[at.table].column(old).map(|column| column.stamps.get(at.row));
        self.take(entity, old);
        self.add_loose(Some(entity), loose)?;
        let at = self.entities.locate(entity)?;
        if let Some((column, stamps)) = self.tables[at.table].position(new).zip(stamps) {
            self.tables[at.table].restamp(column, at.row, stamps);
        }
        Ok(())
    }

    fn migrate_singles(&mut self, old: ComponentId, new: ComponentId) {
        let (declaration, now) = (self.registry[new].declaration.clone(), self.now());
        let table = self.single_mut(old);
        let row = |row| (table.record(0, row).to_map(), table.columns()[0].stamps.get(row));
        let rows: Vec<_> = (0..table.len()).map(row).collect();
        let table = self.single_mut(new);
        table.clear();
        for (row, (fields, stamps)) in rows.into_iter().enumerate() {
            table.push_default(Entity::NONE, now);
            carry(table.record_mut(0, row, now), declaration.schema(), &fields);
            table.restamp(0, row, stamps);
        }
    }
}
