//! Holds entities to what their `Mobility` promises.
//!
//! Invariant: it only reports, and at most once for an entity. Drawing never relies on the promise.

use oriel_core::{Error, Result, codes};
use oriel_ecs::{Changed, Entity, IntoSystem, Last, Or, QueryState, RemovedState, Update, World};
use oriel_plugin::Scope;

use crate::{
    AreaLight, DirectionalLight, GlobalTransform, Hierarchy, Mobility, MobilityKind, PointLight, SpotLight,
    columns::Columns,
};

#[derive(Clone, Copy, Default)]
struct Record {
    entity: Entity,
    /// A digest of where it was placed, or none while it may move.
    placed: Option<u32>,
    reported: bool,
}

pub(crate) fn plugin(scope: &mut Scope) -> Result<()> {
    type Touched = Or<(Changed<Mobility>, Changed<GlobalTransform>)>;
    let mut touched = QueryState::<(Entity, &Mobility, &GlobalTransform), Touched>::new(scope.world())?;
    let mut removed = RemovedState::<Mobility>::new(scope.world())?;
    let (mut records, mut epoch) = (Vec::<Record>::new(), 0);
    let check = move |world: &mut World| {
        if std::mem::replace(&mut epoch, world.epoch()) != world.epoch() {
            records.iter_mut().for_each(|record| record.placed = None);
        }
        for entity in removed.read(world) {
            records.get_mut(entity.index() as usize).into_iter().for_each(|record| record.placed = None);
        }
        let mut errors = Vec::new();
        for (entity, mobility, global) in touched.read(world) {
            let index = entity.index() as usize;
            records.resize(records.len().max(index + 1), Record::default());
            if records[index].entity != entity {
                records[index] = Record { entity, ..Record::default() };
            }
            errors.extend(records[index].check(world, mobility.kind, &global.matrix));
        }
        errors.into_iter().for_each(|error| world.report(error));
    };
    scope.system(Update, check.named("oriel.checkMobility").in_set(Last).after("oriel.propagateLast"))
}

impl Record {
    fn check(&mut self, world: &World, kind: MobilityKind, matrix: &Columns) -> Option<Error> {
        let mix =
            |digest: u32, number: &f32| (digest.rotate_left(5) ^ (number + 0.0).to_bits()).wrapping_mul(0x9e37_79b1);
        let now = (kind != MobilityKind::Movable).then(|| matrix.iter().fold(0, mix));
        let moved = std::mem::replace(&mut self.placed, now).zip(now).is_some_and(|(then, now)| then != now);
        let it = self.entity;
        let is_light = || {
            world.has::<PointLight>(it)
                || world.has::<DirectionalLight>(it)
                || world.has::<SpotLight>(it)
                || world.has::<AreaLight>(it)
        };
        let error: Error = match self.reported {
            false if kind == MobilityKind::Stationary && !is_light() => {
                codes::MobilityWrongKind { entity: world.path(self.entity) }.into()
            }
            false if moved => codes::StaticEntityMoved { entity: world.path(self.entity) }.into(),
            _ => return None,
        };
        self.reported = true;
        Some(error)
    }
}
