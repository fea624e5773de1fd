//! Keeps the renderer's material values in step with a World's: those of single instances, and overrides.
//!
//! Only the renderer knows what a material declares. What is wrong for any material is refused here.

use oriel_assets::{Registry, Texture};
use oriel_core::{Guid, Result, SortedMap, SortedSet};
use oriel_ecs::{Entity, QueryState, World};
use oriel_frame::channels::{HAS_OWN_VALUES, NamedNumbers, ParameterOverride};

use super::{
    Outbox,
    looks::{Faults, Holders},
    meshes::Meshes,
};
use crate::{MaterialOverride, MaterialValues};

pub struct Values {
    own: Holders<MaterialValues, HAS_OWN_VALUES>,
    /// The slots that were last given each entity's values.
    sent: SortedMap<Entity, Vec<u32>>,
    overrides: QueryState<(Entity, &'static MaterialOverride)>,
    /// The textures that the renderer holds for overrides.
    textures: Vec<Guid>,
    faults: Faults,
}

impl Values {
    pub fn new(world: &mut World) -> Result<Self> {
        let (sent, textures, faults) = Default::default();
        Ok(Self { own: Holders::new(world)?, sent, overrides: QueryState::new(world)?, textures, faults })
    }

    /// Call it once `meshes` has described this frame.
    pub fn describe_instances(&mut self, world: &World, meshes: &Meshes, out: &mut Outbox) {
        self.faults.forget_the_dead(world);
        let mut due = SortedSet::from_iter(self.own.gather(world));
        if self.own.any() {
            let moved = |it: &&Entity| {
                self.own.get(world, **it).is_some() && self.sent.get(*it).is_none_or(|sent| sent != meshes.slots(**it))
            };
            due.extend(meshes.refreshed().iter().filter(moved));
        }
        for entity in due {
            let slots = meshes.slots(entity);
            let own = self.own.get(world, entity).filter(|_| !slots.is_empty());
            let own = own.filter(|own| {
                self.faults.pass(world, (entity, "MaterialValues"), check(own, slots.len()), &mut out.errors).is_some()
            });
            let had = self.sent.remove(&entity).is_some();
            if own.is_some() || had {
                let of_row = |row| own.map(|own| numbers(own, row, slots.len())).unwrap_or_default();
                out.instance_values.extend(slots.iter().enumerate().map(|(row, &slot)| (slot, of_row(row))));
            }
            self.sent.extend(own.map(|_| (entity, slots.into())));
        }
    }

    /// They are few, so they are read for every frame.
    pub fn describe_overrides(&mut self, world: &World, registry: &Registry, out: &mut Outbox) {
        let mut overrides = Vec::from_iter(self.overrides.read(world));
        overrides.sort_unstable_by_key(|(entity, _)| entity.index());
        let before = std::mem::take(&mut self.textures);
        for (entity, own) in overrides {
            let (material, texture) = (own.material.guid(), own.texture.guid());
            let repeated = out.overrides.next.iter().any(|it| it.material == material && it.parameter == own.parameter);
            let checked = match (own.value.len(), texture.is_none()) {
                _ if material.is_none() => Err("a `material`".into()),
                _ if repeated => {
                    Err(format!("a parameter that no other entity overrides, which `{}` is not", own.parameter))
                }
                (0, false) => out.models.hold::<Texture>(texture, registry).map_err(|error| error.expected.clone()),
                (1..=4, true) if own.value.iter().all(|number| number.is_finite()) => Ok(()),
                _ => Err("either one to four finite numbers in `value`, or a `texture`".into()),
            };
            if self.faults.pass(world, (entity, "MaterialOverride"), checked, &mut out.errors).is_some() {
                let (parameter, numbers) = (own.parameter.clone(), own.value.clone());
                out.overrides.next.push(ParameterOverride { material, parameter, numbers, texture });
                self.textures.push(texture);
            }
        }
        before.into_iter().for_each(|texture| out.models.let_go(texture));
    }
}

fn check(own: &MaterialValues, rows: usize) -> Result<(), String> {
    if own.parameters.len() != own.values.len() {
        return Err(format!("one value for each of its {} parameters, not {}", own.parameters.len(), own.values.len()));
    }
    let (shares, each) = if own.per_row { (rows, format!(" for each of {rows} rows")) } else { (1, String::new()) };
    for (at, (name, value)) in own.parameters.iter().zip(&own.values).enumerate() {
        let fits = value.len().is_multiple_of(shares) && (1..=4).contains(&(value.len() / shares));
        if own.parameters[..at].contains(name) {
            return Err(format!("the parameter `{name}` once"));
        } else if !fits || !value.iter().all(|number| number.is_finite()) {
            return Err(format!("one to four finite numbers{each} in `{name}`"));
        }
    }
    Ok(())
}

fn numbers(own: &MaterialValues, row: usize, rows: usize) -> NamedNumbers {
    let share = |all: &[f32]| {
        if own.per_row { all[row * (all.len() / rows)..][..all.len() / rows].to_vec() } else { all.to_vec() }
    };
    own.parameters.iter().zip(&own.values).map(|(name, all)| (name.clone(), share(all))).collect()
}
