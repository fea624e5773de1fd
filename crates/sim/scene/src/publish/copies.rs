//! The slots of one entity's `Instances`.

use oriel_core::math::Affine3A;
use oriel_ecs::{Entity, World};
use oriel_frame::channels::InstanceRow;

use super::Outbox;
use crate::Instances;

#[derive(Default)]
pub struct Copies {
    slots: Vec<u32>,
    model: u32,
}

impl Copies {
    /// Writes the rows that differ from what the renderer has. False if one of them is not finite.
    pub fn describe(&mut self, world: &World, entity: Entity, model: u32, base: Affine3A, out: &mut Outbox) -> bool {
        let Some(instances) = world.try_get::<Instances>(entity) else { return true };
        self.slots.drain(instances.len().min(self.slots.len())..).for_each(|slot| out.remove(slot));
        if std::mem::replace(&mut self.model, model) != model {
            out.instances.extend(self.slots.iter().map(|&slot| InstanceRow { slot, model }));
        }
        self.slots.resize_with(instances.len(), || out.add(model));
        let mut finite = true;
        for (row, &slot) in self.slots.iter().enumerate() {
            finite &= out.place(slot, &(base * instances.get(row).unwrap_or_default().matrix()));
        }
        finite
    }

    pub fn remove(self, out: &mut Outbox) {
        self.slots.into_iter().for_each(|slot| out.remove(slot));
    }
}
