//! Reads a snapshot back into a World.
//!
//! Invariant: all that can differ between two builds is checked before anything changes. The rest is read straight
//! into the memory that the World has; if that part turns out to be forged, the World is emptied and poisoned.

use std::sync::atomic::Ordering::Relaxed;

use oriel_core::{Error, Result, codes};

use super::{Snapshot, malformed, moments::read_stamps, participant::Commit, snapshot::ENGINE};
use crate::{
    ComponentId, Entity, World, WorldId,
    data::{Role, bytes::Reader},
    storage::{Table, Tick},
};

fn damaged() -> Error {
    malformed("snapshot", "its parts do not fit together")
}

fn mismatch(name: &str, reason: &str) -> Error {
    codes::SnapshotMismatch { name: name.into(), reason: reason.into() }.into()
}

impl World {
    /// Returns to a snapshot. Systems, hooks and resources without a schema stay as they are, and no hook is called.
    /// The World must know every type that the snapshot uses.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.check_idle()?;
        self.read_snapshot(snapshot)
    }

    /// Restores a World that may be poisoned. It is then healthy, and has a new [`id`](Self::id).
    pub fn recover(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.check_between_runs()?;
        self.read_snapshot(snapshot)?;
        (self.poison, self.id) = (None, WorldId::new());
        Ok(())
    }

    fn read_snapshot(&mut self, snapshot: &Snapshot) -> Result<()> {
        let mut input = Reader(&snapshot.0);
        if input.text().ok_or_else(damaged)? != ENGINE {
            return Err(mismatch("oriel", "is of another version"));
        }
        let types = self.read_types(&mut input)?;
        let commits = self.read_participants(&mut input)?;
        let spare = self.wipe();
        if self.read_state(&mut input, &types, spare).is_none() {
            self.wipe();
            self.entities.reset(0, std::iter::empty());
            return Err(self.poison.insert(damaged()).clone());
        }
        commits.into_iter().for_each(|commit| commit(self));
        Ok(())
    }

    fn read_types(&self, input: &mut Reader) -> Result<Vec<ComponentId>> {
        let count = input.count().ok_or_else(damaged)?;
        let mut row = || {
            let role = [Role::Component, Role::Resource, Role::Event].get(usize::from(input.get::<u8>()?))?;
            Some((*role, input.text()?, input.get::<u64>()?))
        };
        let find = |_| {
            let (role, key, fingerprint) = row().ok_or_else(damaged)?;
            match self.registry.by_key(role, key) {
                Some(id) if self.declaration(id).fingerprint() == fingerprint => Ok(id),
                Some(_) => Err(mismatch(key, "has other fields now")),
                None => Err(mismatch(key, "is not declared").with_hint("declare it in a plugin, before the restore")),
            }
        };
        (0..count).map(find).collect()
    }

    fn read_participants(&self, input: &mut Reader) -> Result<Vec<Commit>> {
        let count = input.count().ok_or_else(damaged)?;
        let rows = (0..count).map(|_| Some((input.text()?, input.get::<u32>()?, input.list::<u8>()?)));
        let rows = rows.collect::<Option<Vec<_>>>().ok_or_else(damaged)?;
        if let Some(member) = self.members().find(|member| rows.iter().all(|row| row.0 != member.name)) {
            return Err(mismatch(member.name, "is not in it"));
        }
        let load = |(name, version, bytes)| match self.members().find(|member| member.name == name) {
            Some(member) if member.version == version => {
                (member.load)(self, bytes).map_err(|cause| mismatch(name, "could not be loaded").with_cause(cause))
            }
            Some(member) => Err(mismatch(name, &format!("has version {}, not {version}", member.version))),
            None => Err(mismatch(name, "is not a participant")),
        };
        rows.into_iter().map(load).collect()
    }

    fn read_state(&mut self, input: &mut Reader, types: &[ComponentId], mut spare: Vec<Table>) -> Option<()> {
        let origin = self.read_clock(input)?;
        let (living, stamps) = (input.count()?, (self.stamp(origin), self.now()));
        let mut unset = self.entities.reset(living, entities(input.list::<Entity>()?))?;
        for index in 0..input.count()? {
            let listed = (0..input.count()?).map(|_| types.get(input.get::<u32>()? as usize).copied());
            let listed = listed.collect::<Option<Vec<_>>>()?;
            self.adopt_table(&listed, &mut spare).filter(|&table| table == index)?;
            let (handles, table) = (input.list::<Entity>()?, &mut self.tables[index]);
            read_rows(input, table, &listed, handles, stamps)?;
            self.entities.fill(&mut unset, index, table.entities())?;
        }
        (self.entity_count() == living).then_some(())?;
        for id in self.registry.by_role_and_name().collect::<Vec<_>>() {
            if self.single(id).is_some() && !self.declaration(id).rules.opaque {
                self.single_mut(id).clear();
            }
        }
        types.iter().try_for_each(|&id| self.read_extras(input, id, origin))?;
        input.0.is_empty().then_some(())
    }

    /// Returns the moment that ranks count from.
    fn read_clock(&mut self, input: &mut Reader) -> Option<u64> {
        self.schedules.started = input.get::<u8>()? != 0;
        let ranks = input.get::<Tick>().filter(|ranks| (1..1 << 24).contains(ranks))?;
        let origin = self.restart_clock(ranks);
        let moment = |rank: Tick| if rank == 0 { 0 } else { origin + u64::from(rank.min(ranks)) };
        let units: Vec<_> = self.schedules.units().map(|(name, unit)| (name.digest(), unit)).collect();
        for _ in 0..input.count()? {
            let (digest, [last_run, turn]) = (input.get::<u64>()?, input.get::<[Tick; 2]>()?);
            if let Some((_, unit)) = units.iter().find(|unit| unit.0 == digest) {
                unit.last_run.store(moment(last_run), Relaxed);
                unit.access.turn.store(moment(turn), Relaxed);
            }
        }
        Some(origin)
    }

    fn read_extras(&mut self, input: &mut Reader, id: ComponentId, origin: u64) -> Option<()> {
        let (role, stamps) = (self.registry[id].role, (self.stamp(origin), self.now()));
        if role != Role::Component {
            let rows = input.get::<u32>().filter(|&rows| rows == 1 || role == Role::Event && rows <= 1 << 24)?;
            return read_rows(input, self.single_mut(id), &[id], &vec![0; rows as usize * size_of::<Entity>()], stamps);
        }
        for entity in entities(input.list::<Entity>()?) {
            (self.contains(entity) && self.declaration(id).rules.sparse).then_some(())?;
            self.extras_mut(id).tags.set(entity, true);
        }
        for _ in 0..input.count()? {
            let departure = (origin + u64::from(input.get::<Tick>()?), input.get()?);
            self.extras_mut(id).departures.log.push(departure);
        }
        Some(())
    }
}

fn entities(bytes: &[u8]) -> impl ExactSizeIterator<Item = Entity> {
    bytes.as_chunks().0.iter().map(|&bits| Entity::from_bits(u64::from_le_bytes(bits)))
}

/// Fills a table whose columns were written in the order of `listed`.
fn read_rows(
    input: &mut Reader,
    table: &mut Table,
    listed: &[ComponentId],
    handles: &[u8],
    stamps: (Tick, Tick),
) -> Option<()> {
    let rows = handles.len() / size_of::<Entity>();
    let mut columns = vec![(&[][..], Vec::new()); listed.len()];
    for &id in listed {
        columns[table.position(id)?] = (input.list::<u8>()?, read_stamps(input, rows)?);
    }
    table.load(entities(handles), &columns, stamps)
}
