//! Random operations on a World and on a simple model of it, with every form of query compared.

use std::collections::{BTreeMap, BTreeSet};

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::*;

/// A value, and the steps at which it was added and last written.
#[derive(Clone, Copy)]
struct Cell {
    value: u32,
    added: u32,
    changed: u32,
}

#[derive(Clone, Default)]
struct Row {
    health: Option<Cell>,
    title: Option<Cell>,
    stunned: bool,
    disabled: bool,
    parent: Option<Entity>,
}

#[derive(Clone, Default)]
struct Model {
    rows: BTreeMap<Entity, Row>,
    step: u32,
    lost_health: Vec<(u32, Entity)>,
}

fn write(cell: &mut Option<Cell>, value: u32, step: u32) {
    *cell = Some(Cell { value, added: cell.map_or(step, |old| old.added), changed: step });
}

impl Model {
    fn is_under(&self, entity: Entity, top: Entity) -> bool {
        std::iter::successors(Some(entity), |entity| self.rows[entity].parent).any(|above| above == top)
    }

    fn despawn(&mut self, top: Entity) {
        for entity in self.rows.keys().copied().filter(|&entity| self.is_under(entity, top)).collect::<Vec<_>>() {
            self.lost_health.extend(self.rows.remove(&entity).and_then(|row| row.health).map(|_| (self.step, entity)));
        }
    }

    fn bump(&mut self, chosen: impl Fn(&Row, u32) -> bool) {
        for row in self.rows.values_mut().filter(|row| !row.disabled) {
            if let Some(cell) = row.health.filter(|cell| chosen(row, cell.value)) {
                write(&mut row.health, cell.value + 1, self.step);
            }
        }
    }
}

type Seen = (Entity, Option<u32>, Option<u32>);
type Data = (Entity, Option<&'static Health>, Option<&'static Title>);
type Rule = fn(&Row, u32) -> bool;

fn seen((entity, health, title): (Entity, Option<&Health>, Option<&Title>)) -> Seen {
    (entity, health.map(|health| health.0), title.map(|title| title.0.parse().unwrap()))
}

/// The rows of a query, after checking that all of its forms agree.
fn read_every_way<F>(mut query: Query<Data, F>, everyone: &[Entity]) -> Vec<Seen> {
    let mut rows = Vec::new();
    for row in &query {
        rows.push(seen(row));
    }
    let mut folded = Vec::new();
    query.iter().for_each(|row| folded.push(seen(row)));
    assert_eq!(rows, folded);
    assert_eq!(
        (query.count(), query.is_empty(), query.single().is_ok()),
        (rows.len(), rows.is_empty(), rows.len() == 1)
    );
    assert_eq!(rows, query.batches::<7>().flat_map(|batch| batch.to_vec()).map(seen).collect::<Vec<_>>());
    if let Ok(spans) = query.spans() {
        let split = spans.flat_map(|(entities, health, title)| {
            (0..entities.len())
                .map(move |row| seen((entities[row], health.map(|it| &it[row]), title.map(|it| &it[row]))))
        });
        assert_eq!(rows, split.collect::<Vec<_>>());
    }
    let pairs = (0..rows.len()).flat_map(|a| (a + 1..rows.len()).map(move |b| [a, b]));
    assert!(
        query.combinations().map(|pair| pair.map(seen)).take(500).eq(pairs.map(|it| it.map(|row| rows[row])).take(500))
    );
    let shared = Mutex::new(Vec::new());
    query.par_for_each(|row| shared.lock().unwrap().push(seen(row)));
    let mut found: Vec<_> = everyone.iter().filter_map(|&entity| query.find(entity)).map(seen).collect();
    let mut shared = shared.into_inner().unwrap();
    [&mut rows, &mut found, &mut shared].into_iter().for_each(|list| list.sort());
    assert_eq!((&rows, &rows), (&found, &shared));
    rows
}

type Outside = Box<dyn FnMut(&World, &[Entity]) -> Vec<Seen>>;

/// One filter, read both from outside and by a system, each with the step of its last turn.
struct Watcher {
    rule: Rule,
    outside: Outside,
    schedule: Schedule,
    inside: Log<Vec<Seen>>,
    turns: [u32; 2],
}

fn watcher<F: QueryFilter>(world: &mut World, rule: Rule) -> Watcher {
    let mut state = QueryState::<Data, F>::new(world).unwrap();
    let (schedule, inside) = (Schedule::from(std::any::type_name::<F>().to_owned()), Log::new());
    let write = inside.writer();
    let system = move |query: Query<Data, F>| {
        let entities: Vec<_> = query.iter().map(|row| row.0).collect();
        write(read_every_way(query, &entities));
    };
    world.add_system(schedule.clone(), system).unwrap();
    let outside = Box::new(move |world: &World, everyone: &[Entity]| read_every_way(state.read(world), everyone));
    Watcher { rule, outside, schedule, inside, turns: [0; 2] }
}

fn changed(cell: Option<Cell>, since: u32) -> bool {
    cell.is_some_and(|cell| cell.changed > since)
}

fn added(cell: Option<Cell>, since: u32) -> bool {
    cell.is_some_and(|cell| cell.added > since)
}

fn watchers(world: &mut World) -> Vec<Watcher> {
    vec![
        watcher::<()>(world, |row, _| !row.disabled),
        watcher::<(With<Health>, Without<Title>)>(world, |row, _| {
            !row.disabled && row.health.is_some() && row.title.is_none()
        }),
        watcher::<With<Disabled>>(world, |row, _| row.disabled),
        watcher::<(With<Stunned>, With<ChildOf>)>(world, |row, _| !row.disabled && row.stunned && row.parent.is_some()),
        watcher::<Changed<Health>>(world, |row, since| !row.disabled && changed(row.health, since)),
        watcher::<Added<Health>>(world, |row, since| !row.disabled && added(row.health, since)),
        watcher::<(Changed<Health>, Changed<Title>)>(world, |row, since| {
            !row.disabled && changed(row.health, since) && changed(row.title, since)
        }),
        watcher::<(Or<(Added<Health>, Changed<Title>)>, Without<Stunned>)>(world, |row, since| {
            !row.disabled && !row.stunned && (added(row.health, since) || changed(row.title, since))
        }),
    ]
}

struct Trial {
    world: World,
    model: Model,
    watchers: Vec<Watcher>,
    /// The reader of removals, and the step of its last turn.
    removals: (RemovedState<Health>, u32),
    saved: Option<(Snapshot, StateHash, Model, Vec<u32>)>,
    everyone: BTreeSet<Entity>,
}

impl Trial {
    fn change(&mut self, kind: u8, pick: usize, value: u32) -> Result<()> {
        let Self { world, model, .. } = self;
        let step = model.step;
        if kind < 3 || model.rows.is_empty() {
            // Enough at once to fill blocks.
            let spawned = match kind {
                0 => world.spawn_batch((value..value * 3).map(Health))?,
                _ => vec![world.spawn(Health(value))?],
            };
            for (entity, value) in spawned.into_iter().zip(value..) {
                self.everyone.insert(entity);
                write(&mut model.rows.entry(entity).or_default().health, value, step);
            }
            return Ok(());
        }
        let [entity, other] = [pick, pick / 997].map(|pick| *model.rows.keys().nth(pick % model.rows.len()).unwrap());
        let (cyclic, row) = (model.is_under(other, entity), model.rows.get_mut(&entity).unwrap());
        match kind {
            3 => world.despawn(entity).map(|()| model.despawn(entity))?,
            4 => world.insert(entity, Health(value)).map(|()| write(&mut row.health, value, step))?,
            5 | 6 => world.insert(entity, Title(value.to_string())).map(|()| write(&mut row.title, value, step))?,
            7 => world.remove::<Title>(entity).map(|()| row.title = None)?,
            8 => world
                .remove::<Health>(entity)
                .map(|()| model.lost_health.extend(row.health.take().map(|_| (step, entity))))?,
            9 if row.stunned => world.remove::<Stunned>(entity).map(|()| row.stunned = false)?,
            9 => world.insert(entity, Stunned).map(|()| row.stunned = true)?,
            10 if row.disabled => world.remove::<Disabled>(entity).map(|()| row.disabled = false)?,
            10 => world.insert(entity, Disabled).map(|()| row.disabled = true)?,
            11 if cyclic => assert_eq!(code(world.insert(entity, ChildOf(other))), Code::RelationshipCycle),
            11 => world.insert(entity, ChildOf(other)).map(|()| row.parent = Some(other))?,
            12 => world.remove::<ChildOf>(entity).map(|()| row.parent = None)?,
            13 if row.health.is_some() => {
                world
                    .set_field(entity, "Health", "value", &value.into())
                    .map(|()| write(&mut row.health, value, step))?;
            }
            14 => {
                let every = value % 40 + 1;
                world
                    .query::<&mut Health, ()>()?
                    .iter_mut()
                    .filter(|it| it.0 % every == 0)
                    .for_each(|mut it| it.0 += 1);
                model.bump(|_, health| health % every == 0);
            }
            15 => {
                world.query::<&mut Health, Without<Title>>()?.spans_mut()?.flatten().for_each(|it| it.0 += 1);
                model.bump(|row, _| row.title.is_none());
            }
            _ => {
                if let Some(mut health) = world.query::<&mut Health, ()>()?.find_mut(entity) {
                    health.0 = value;
                    write(&mut row.health, value, step);
                }
            }
        }
        Ok(())
    }

    fn look(&mut self, pick: usize) -> Result<()> {
        let (watcher, inside) = (&mut self.watchers[pick % 8], pick / 8 % 2);
        let since = std::mem::replace(&mut watcher.turns[inside], self.model.step);
        let rows = self.model.rows.iter().filter(|(_, row)| (watcher.rule)(row, since));
        let value = |cell: Option<Cell>| cell.map(|cell| cell.value);
        let expected: Vec<_> = rows.map(|(&entity, row)| (entity, value(row.health), value(row.title))).collect();
        let found = match inside {
            0 => (watcher.outside)(&self.world, &Vec::from_iter(self.everyone.iter().copied())),
            _ => self.world.run_schedule(watcher.schedule.clone()).map(|()| watcher.inside.take().concat())?,
        };
        assert_eq!(found, expected, "{}", watcher.schedule);
        Ok(())
    }

    fn check_the_rest(&mut self) -> Result<()> {
        let since = std::mem::replace(&mut self.removals.1, self.model.step);
        let mut lost: Vec<_> = self.model.lost_health.iter().filter(|it| it.0 > since).map(|it| it.1).collect();
        let mut read: Vec<_> = self.removals.0.read(&self.world).collect();
        lost.sort();
        read.sort();
        assert_eq!(read, lost);
        let mut links = Vec::new();
        for parent in self.world.entities() {
            links.extend(self.world.get::<Children>(parent).iter().flat_map(|it| it.iter()).map(|&it| (it, parent)));
        }
        links.sort();
        assert!(links.into_iter().eq(self.model.rows.iter().filter_map(|(&child, row)| Some((child, row.parent?)))));
        let mut fresh = World::new(0);
        fresh.register::<Health>().and(fresh.register::<Title>()).and(fresh.register::<Stunned>())?;
        fresh.restore(&self.world.snapshot()?)?;
        assert_eq!(self.world.hash(), fresh.hash(), "the cached hash is the one worked out from nothing");
        Ok(())
    }

    fn travel(&mut self, back: bool) -> Result<()> {
        if let Some((snapshot, hash, model, turns)) = self.saved.as_ref().filter(|_| back) {
            self.world.restore(snapshot)?;
            assert_eq!((&self.world.snapshot()?, &self.world.hash()), (snapshot, hash));
            self.model = Model { step: self.model.step, ..model.clone() };
            self.watchers.iter_mut().zip(turns).for_each(|(watcher, &turn)| watcher.turns = [0, turn]);
            self.removals.1 = self.model.step;
        } else {
            let turns = self.watchers.iter().map(|watcher| watcher.turns[1]).collect();
            self.saved = Some((self.world.snapshot()?, self.world.hash(), self.model.clone(), turns));
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_form_of_query_agrees_with_a_simple_model(
        steps in prop::collection::vec((0..32u8, 0..1_000_000usize, 0..70u32), 1..400),
    ) {
        let mut world = World::new(0);
        let (watchers, removals) = (watchers(&mut world), (RemovedState::new(&mut world).unwrap(), 0));
        let mut trial = Trial { world, model: Model::default(), watchers, removals, saved: None, everyone: BTreeSet::new() };
        for (kind, pick, value) in steps {
            trial.model.step += 1;
            match kind {
                0..17 => trial.change(kind, pick, value),
                17 => trial.check_the_rest(),
                18 => trial.travel(pick % 2 == 0),
                _ => trial.look(pick),
            }
            .unwrap();
        }
    }
}
