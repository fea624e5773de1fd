//! Writes the exact state of a World as bytes.
//!
//! Invariant: the bytes depend only on the state: not on ids, the platform, or who has been reading. In order, they
//! hold the engine's version, the types used, participants, the clock, free handles, tables, and then each type's
//! tags, removals, resource or events. `restore.rs` reads the same order.

use std::{fmt, sync::atomic::Ordering::Relaxed};

use oriel_core::Result;
use xxhash_rust::xxh64::xxh64;

use super::{check_format, malformed, moments::Moments};
use crate::{
    ComponentId, World,
    data::{Role, bytes::Writer},
    storage::{Table, Tick},
};

const MAGIC: &[u8; 8] = b"orielsnp";
const FORMAT: u32 = 1;
pub(super) const ENGINE: &str = env!("CARGO_PKG_VERSION");

/// The exact state of a World. It belongs to one build of a game; a [`Save`](crate::Save) outlives builds.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Snapshot(pub(super) Vec<u8>);

impl Snapshot {
    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Bytes to store or send, with a format number and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&MAGIC[..], &FORMAT.to_le_bytes(), &xxh64(&self.0, 0).to_le_bytes(), &self.0].concat()
    }

    /// Reads what [`Self::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let header = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let (format, rest) = header.ok_or_else(|| malformed("snapshot", "it does not start as one"))?;
        check_format("snapshot", u32::from_le_bytes(*format).into(), FORMAT.into())?;
        let whole = rest.split_first_chunk().filter(|(sum, body)| u64::from_le_bytes(**sum) == xxh64(body, 0));
        whole.map(|(_, body)| Self(body.into())).ok_or_else(|| malformed("snapshot", "it is cut short or damaged"))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Snapshot({} bytes, {:016x})", self.0.len(), xxh64(&self.0, 0))
    }
}

impl World {
    /// The whole simulation: entities in their order, resources, time, random streams, free handles, what each system
    /// has yet to see, and participants. Take it between updates.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot).map(|()| snapshot)
    }

    /// Like [`Self::snapshot`], reusing the memory of an old one.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) -> Result<()> {
        self.check_idle()?;
        let mut out = Writer { bytes: std::mem::take(&mut snapshot.0), canonical: false };
        out.bytes.clear();
        let row_size = |table: &Table| 8 + table.columns().iter().map(|column| column.size()).sum::<usize>();
        out.bytes.reserve(self.tables.iter().map(|table| table.len() * row_size(table)).sum::<usize>() + 4096);
        let moments = Moments::new(self);
        let types = self.types_in_use(&moments);
        out.text(ENGINE);
        out.count(types.len());
        for &id in &types {
            out.put(self.registry[id].role as u8);
            out.text(&self.registry[id].key);
            out.put(self.declaration(id).fingerprint());
        }
        out.count(self.members().count());
        for member in self.members() {
            out.text(member.name);
            out.put(member.version);
            out.sized(|out| (member.save)(self, &mut out.bytes))?;
        }
        self.write_clock(&mut out, &moments);
        out.count(self.entity_count());
        out.list(&self.entities.vacant(self.entity_count()));
        let tables = || self.tables.iter().filter(|table| self.is_kept(table));
        out.count(tables().count());
        let seen: Vec<_> = types.iter().map(|&id| moments.seen_by_all(id)).collect();
        for table in tables() {
            let columns = || types.iter().enumerate().filter_map(|(index, &id)| Some((index, table.position(id)?)));
            out.count(table.columns().len());
            columns().for_each(|(index, _)| out.count(index));
            out.list(table.entities());
            columns().for_each(|(index, column)| write_column(&mut out, &moments, table, column, 0, seen[index]));
        }
        types.iter().for_each(|&id| self.write_extras(&mut out, &moments, id));
        snapshot.0 = out.bytes;
        Ok(())
    }

    /// Empty tables are kept too, since they hold their place in the order of iteration, unless a type has gone.
    fn is_kept(&self, table: &Table) -> bool {
        table.len() > 0 || table.columns().iter().all(|column| self.registry[column.id].listed)
    }

    fn unread_departures(&self, moments: &Moments, id: ComponentId) -> &[(u64, crate::Entity)] {
        self.extras.get(id.index()).map_or(&[], |extras| extras.departures.after(moments.earliest_turn(id)))
    }

    /// In order of role and name.
    fn types_in_use(&self, moments: &Moments) -> Vec<ComponentId> {
        let used = |&id: &ComponentId| match self.registry[id].role {
            Role::Component => {
                let in_table = self.tables.iter().any(|table| table.has(id) && self.is_kept(table));
                in_table || self.holders(id).next().is_some() || !self.unread_departures(moments, id).is_empty()
            }
            Role::Resource => self.single(id).is_some() && !self.declaration(id).rules.opaque,
            Role::Event => {
                self.single(id).is_some_and(|it| it.len() > self.events_until(id, moments.earliest_turn(id)))
            }
        };
        self.registry.by_role_and_name().filter(used).collect()
    }

    fn write_clock(&self, out: &mut Writer, moments: &Moments) {
        out.put(u8::from(self.schedules.started));
        out.put(moments.rank(u64::MAX));
        out.count(self.schedules.units().count());
        for (name, unit) in self.schedules.units() {
            out.put(name.digest());
            out.put([&unit.last_run, &*unit.access.turn].map(|cursor| moments.rank(cursor.load(Relaxed))));
        }
    }

    fn write_extras(&self, out: &mut Writer, moments: &Moments, id: ComponentId) {
        if let Some(table) = self.single(id) {
            let is_event = self.registry[id].role == Role::Event;
            let first = if is_event { self.events_until(id, moments.earliest_turn(id)) } else { 0 };
            out.count(table.len() - first);
            return write_column(out, moments, table, 0, first, 0);
        }
        let tagged = self.declaration(id).rules.sparse.then(|| self.holders(id).collect::<Vec<_>>());
        out.list(&tagged.unwrap_or_default());
        let departures = self.unread_departures(moments, id);
        out.count(departures.len());
        for &(moment, entity) in departures {
            out.put(moments.rank(moment));
            out.put(entity);
        }
    }
}

fn write_column(out: &mut Writer, moments: &Moments, table: &Table, column: usize, first: usize, seen: Tick) {
    out.sized(|out| match table.plain_bytes(column, first) {
        Some(bytes) => out.bytes.extend_from_slice(bytes),
        None => (first..table.len()).for_each(|row| table.record(column, row).encode(out)),
    });
    moments.write_stamps(out, table.history(column), first, seen);
}
