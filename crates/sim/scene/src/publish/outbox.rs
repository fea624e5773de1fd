//! Gathers the changes of one frame, and writes them to its channels.

use oriel_core::Error;
use oriel_frame::{
    FrameWriter, OpenRows,
    channels::{
        self, Effect, Environment, InstanceRow, NamedNumbers, ParameterOverride, PointLightRow, Sun, Target, View,
    },
    lights::{LIGHT_SHAPES, LightShape, SHADOWS, Shadowed},
};

use super::{Describer, Slots, air, effects, models::Models, placing};

/// What the renderer holds, and the changes gathered for the next frame.
#[derive(Default)]
pub(super) struct Outbox {
    pub models: Models,
    pub instance_slots: Slots,
    pub light_slots: Slots,
    pub instances: Vec<InstanceRow>,
    /// The frame itself, which starts with them.
    pub transforms: OpenRows,
    pub instance_values: Vec<(u32, NamedNumbers)>,
    pub overrides: Latest<Vec<ParameterOverride>>,
    pub time: Latest<f32>,
    pub point_lights: Vec<PointLightRow>,
    pub light_shapes: Vec<(u32, LightShape)>,
    pub shadows: Latest<Vec<Shadowed>>,
    pub suns: Latest<Vec<Sun>>,
    pub environment: Latest<Option<Environment>>,
    pub air: air::Gathered,
    pub views: Latest<Vec<View>>,
    pub standby: Latest<Vec<View>>,
    pub effects: Latest<Vec<Effect>>,
    /// Those of an earlier frame, for their memory, the first last.
    pub spare_effects: Vec<Effect>,
    pub targets: Latest<Vec<Target>>,
    pub errors: Vec<Error>,
    pub describers: Vec<Box<dyn Describer>>,
}

/// A small value that is worked out for every frame, and sent when it differs.
#[derive(Default)]
pub(super) struct Latest<T> {
    pub next: T,
    pub sent: T,
}

impl<T: PartialEq> Latest<T> {
    pub fn changed(&mut self) -> Option<&T> {
        std::mem::swap(&mut self.next, &mut self.sent);
        (self.next != self.sent).then_some(&self.sent)
    }
}

impl Outbox {
    /// Takes a slot for an instance of this model.
    pub fn add(&mut self, model: u32) -> u32 {
        let slot = self.instance_slots.take();
        self.instances.push(InstanceRow { slot, model });
        slot
    }

    /// Empties a slot, if it is one.
    pub fn remove(&mut self, slot: u32) {
        if slot != InstanceRow::EMPTY {
            self.instances.push(InstanceRow { slot, model: InstanceRow::EMPTY });
            self.instance_slots.give_back(slot);
        }
    }

    /// Lets go of a model, if it is one.
    pub fn release(&mut self, model: u32) {
        if model != InstanceRow::EMPTY {
            self.models.release(model);
        }
    }

    pub fn write(&mut self, mut frame: FrameWriter) -> Vec<u8> {
        self.models.write(&mut frame);
        frame.rows(channels::INSTANCES, &self.instances);
        if channels::HAS_OWN_VALUES && !self.instance_values.is_empty() {
            frame.value(channels::INSTANCE_VALUES, &std::mem::take(&mut self.instance_values));
        }
        if channels::HAS_OVERRIDES {
            self.overrides.changed().into_iter().for_each(|all| frame.value(channels::MATERIAL_OVERRIDES, all));
        }
        self.time.changed().into_iter().for_each(|time| frame.value(channels::TIME, time));
        frame.rows(channels::POINT_LIGHTS, &self.point_lights);
        if const { oriel_core::lean::may_meet(&["SpotLight", "AreaLight"]) } && !self.light_shapes.is_empty() {
            frame.value(LIGHT_SHAPES, &std::mem::take(&mut self.light_shapes));
        }
        if const { oriel_core::lean::may_meet(&["Shadows"]) } {
            self.shadows.changed().into_iter().for_each(|all| frame.value(SHADOWS, all));
            self.shadows.next.clear();
        }
        self.suns.changed().into_iter().for_each(|suns| frame.value(channels::SUNS, suns));
        self.environment.changed().into_iter().for_each(|light| frame.value(channels::ENVIRONMENT, light));
        self.air.write(&mut frame);
        self.views.changed().into_iter().for_each(|views| frame.value(channels::VIEWS, views));
        if effects::MAY_MEET {
            self.effects.changed().into_iter().for_each(|effects| frame.value(channels::EFFECTS, effects));
            self.spare_effects.extend(self.effects.next.drain(..).rev());
            self.standby.changed().into_iter().for_each(|views| frame.value(channels::STANDBY, views));
            self.standby.next.clear();
        }
        if placing::MAY_MEET {
            self.targets.changed().into_iter().for_each(|targets| frame.value(channels::TARGETS, targets));
            self.targets.next.clear();
        }
        self.describers.iter_mut().for_each(|describer| describer.write(&mut frame));

        recycle(&mut self.instances);
        recycle(&mut self.point_lights);
        self.overrides.next.clear();
        self.suns.next.clear();
        self.views.next.clear();
        self.environment.next = None;
        self.instance_slots.end_frame();
        self.light_slots.end_frame();
        frame.finish()
    }
}

/// Empties a list. It keeps the room that a steady frame needs, but not that of a large baseline.
pub fn recycle<T>(list: &mut Vec<T>) {
    list.shrink_to((list.len() * 4).max(1 << 16));
    list.clear();
}
