//! What the renderer has said of effects and targets, and what a game asks of those.
//!
//! Invariant: it reaches a World only as mail, so a recording repeats it with no GPU.

use oriel_core::{Error, Value, codes, json, lean::may_meet};
use oriel_ecs::Entity;
use oriel_frame::{EffectReport, FrameReceipt};
use oriel_scene::{Camera, HeldPicture, Hierarchy, RenderTarget, Viewport, enabled};
use oriel_shell::{Mail, TargetNews, TargetPixels, TargetState, Targets};

use super::App;

/// Whether this build may meet a picture that outlasts its frame.
pub(crate) const KEEPS_PICTURES: bool = may_meet(&["RenderTarget", "Portal", "Targets", "HeldPicture"]);
/// The most effects, and targets, in a report.
const MOST_LISTED: usize = 48;

#[derive(Default)]
pub(super) struct Heard {
    effects: Vec<EffectReport>,
    /// The targets that hold a picture, and what Worlds were last told of that.
    drawn: [Vec<u64>; 2],
}

impl App {
    pub(super) fn hear_of_views(&mut self, receipt: &FrameReceipt) {
        receipt.effects.iter().for_each(|effects| self.heard.effects.clone_from(effects));
        receipt.targets.iter().for_each(|drawn| self.heard.drawn[0].clone_from(drawn));
    }

    /// The renderer has gone, and all that it held.
    pub(crate) fn forget_views(&mut self) {
        self.heard.effects.clear();
        self.heard.drawn[0].clear();
    }

    /// Mails the state of targets, if that is news.
    pub(super) fn tell_of_targets(&mut self) {
        let [now, told] = &mut self.heard.drawn;
        if now != told {
            told.clone_from(now);
            let news = Mail::Targets(TargetNews::Drawn(now.clone()));
            self.deliver(Some(self.camera_world.clone()), news);
        }
    }

    /// All that decides when a held picture or a target is first drawn. A run that draws only when it must, draws when
    /// this changes.
    pub(crate) fn picture_requests(&self) -> Vec<(Entity, u64)> {
        let Ok(world) = self.named_world(&self.camera_world) else { return Vec::new() };
        let size = |it: &RenderTarget| u64::from(it.width) << 32 | u64::from(it.height) << 1 | u64::from(it.hdr);
        let mut all: Vec<_> = enabled(world).map(|(entity, target)| (entity, size(target))).collect();
        all.extend(enabled::<HeldPicture>(world).map(|(entity, held)| (entity, u64::from(held.requests))));
        if !all.is_empty() {
            let target = |camera| world.try_get::<Viewport>(camera).map_or(0, |viewport| viewport.target.to_bits());
            all.extend(enabled::<Camera>(world).filter(|it| it.1.active).map(|(camera, _)| (camera, target(camera))));
        }
        all
    }

    /// The targets that the game has asked to read. Each wants [`Self::answer_read`].
    #[doc(hidden)]
    pub fn take_reads(&mut self) -> Vec<Entity> {
        let mut reads = Vec::new();
        for index in (0..self.stages.len()).filter(|_| Targets::MAY_MEET) {
            let asked = self.stages[index].world.resource_mut::<Targets>().map(Targets::take_reads);
            // A recording has the answers.
            for target in
                asked.unwrap_or_default().into_iter().filter(|_| self.replaying.is_empty()).collect::<Vec<_>>()
            {
                let stage = &self.stages[index];
                if stage.name == self.camera_world && stage.world.has::<RenderTarget>(target) {
                    reads.push(target);
                    continue;
                }
                let (field, found) = ("read(target)".into(), stage.world.path(target));
                let wanted = "an entity with a `RenderTarget`, in the World that gives the camera".into();
                let nothing = Mail::Targets(TargetNews::Read(TargetPixels::new(target, &[])));
                self.deliver(Some(stage.name.clone()), nothing);
                self.report(Error::from(codes::InvalidValue { field, wanted, found }));
            }
        }
        reads
    }

    /// Mails the bytes of a `Readback::Target`, or none if it holds no picture.
    #[doc(hidden)]
    pub fn answer_read(&mut self, target: Entity, read: &[u8]) {
        self.deliver(Some(self.camera_world.clone()), Mail::Targets(TargetNews::Read(TargetPixels::new(target, read))));
    }

    /// Its part of the execution report. Effects that did not run come first.
    pub(crate) fn describe_views(&self, report: &mut Value) {
        let all = |ran: bool| self.heard.effects.iter().filter(move |effect| effect.skipped.is_none() == ran);
        let effects = all(false).chain(all(true)).take(MOST_LISTED).map(|EffectReport { view, name, skipped }| {
            let mut effect = json!({ "name": name, "camera": self.camera_name(*view), "ran": skipped.is_none() });
            if let Some([reason, hint]) = skipped {
                (effect["reason"], effect["hint"]) = (reason.as_str().into(), hint.as_str().into());
            }
            effect
        });
        report["effects"] = effects.collect();
        let world = self.named_world(&self.camera_world).ok().filter(|_| KEEPS_PICTURES);
        let targets = world.into_iter().flat_map(|world| {
            enabled::<RenderTarget>(world).take(MOST_LISTED).map(move |(entity, target)| {
                let is_drawn = self.heard.drawn[0].contains(&entity.to_bits());
                let state = if is_drawn { TargetState::Drawn } else { TargetState::Uninitialised };
                json!({ "name": world.path(entity), "width": target.width, "height": target.height, "state": state })
            })
        });
        report["targets"] = targets.collect();
    }
}
