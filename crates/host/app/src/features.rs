//! The engine's features, in the order in which their systems run.
//!
//! Invariant: a feature that a game does not use changes no hash and no picture, so a shipped game can leave it out.
//! Each is guarded by the public names through which a game can reach it.

use oriel_core::{Result, lean::may_meet};
use oriel_plugin::Scope;
use oriel_scene::Describer;

/// Whether anything reads input: the game itself, or a feature that it names.
pub(crate) const READS_INPUT: bool = may_meet(&["Input", "PlayerInput", "InputEvent", "TouchStick", "TouchButton"])
    || HAS_RIGS
    || HAS_UI
    || oriel_net::USED;
const HAS_RIGS: bool = may_meet(&["OrbitCamera", "FollowCamera", "FlyCamera"]);
const HAS_UI: bool = may_meet(oriel_ui::ELEMENTS);

pub(crate) fn plugins(scope: &mut Scope) -> Result<()> {
    if const { may_meet(&["Path", "PathFollower"]) } {
        scope.plugin(|scope: &mut Scope| oriel_navigation::steered_paths(scope, oriel_physics::steer))?;
    }
    if const { may_meet(&["NavSurface", "NavIgnore", "NavAgent", "Navigation"]) } {
        scope.plugin(|scope: &mut Scope| oriel_navigation::agents(scope, oriel_physics::drive))?;
    }
    if oriel_animation::USED {
        scope.plugin(oriel_animation::plugin)?;
    }
    if oriel_sprites::USED {
        scope.plugin(oriel_sprites::plugin)?;
    }
    // After all that steers or animates a body, since systems run in the order added.
    oriel_physics::plugin(scope)?;
    if oriel_animation::USED {
        scope.plugin(oriel_animation::pose_plugin)?;
    }
    if HAS_RIGS {
        scope.plugin(oriel_rigs::plugin)?;
    }
    if HAS_UI {
        scope.plugin(oriel_ui::plugin)?;
    }
    // After the UI, which has the first claim on a finger.
    if const { may_meet(&["TouchStick", "TouchButton"]) } {
        scope.plugin(oriel_input::touch_controls)?;
    }
    if oriel_frame::features::MET {
        scope.plugin(oriel_feature::plugin)?;
    }
    if const { may_meet(&["ParticlePlayer"]) } {
        scope.plugin(oriel_particles::plugin)?;
    }
    if oriel_net::USED {
        scope.plugin(oriel_net::plugin)?;
    }
    if oriel_frame::sound::HAS_SOUND {
        scope.plugin(oriel_sound::plugin)?;
    }
    if oriel_frame::video::HAS_VIDEO {
        scope.plugin(oriel_video::plugin)?;
    }
    if oriel_frame::marks::HAS_MARKS {
        scope.plugin(oriel_lettering::plugin)?;
    }
    Ok(())
}

/// Lets features ask for the assets that their components name, between updates.
pub(crate) fn load_named(world: &mut oriel_ecs::World) -> Result<()> {
    oriel_physics::request_meshes(world);
    if oriel_sprites::USED {
        oriel_sprites::load_named(world)?;
    }
    if oriel_frame::marks::HAS_MARKS {
        oriel_lettering::load_named(world)?;
    }
    if oriel_animation::USED { oriel_animation::load_named(world) } else { Ok(()) }
}

/// Those that have channels of their own in a frame.
pub(crate) fn describers() -> Vec<Box<dyn Describer>> {
    let mut all = Vec::<Box<dyn Describer>>::new();
    if oriel_physics::HAS_LINES {
        all.push(Box::<oriel_physics::Lines>::default());
    }
    if oriel_animation::DEFORMS {
        all.push(Box::<oriel_animation::Skins>::default());
    }
    if oriel_frame::video::HAS_VIDEO {
        all.push(Box::<oriel_video::Films>::default());
    }
    if oriel_frame::marks::HAS_MARKS {
        all.push(Box::<oriel_lettering::Marks>::default());
    }
    if const { may_meet(&["Outline"]) } {
        all.push(Box::new(oriel_scene::Outlines::default()));
    }
    if oriel_sprites::USED {
        all.push(Box::<oriel_sprites::Sprites>::default());
    }
    if oriel_frame::features::MET {
        all.push(Box::<oriel_feature::Features>::default());
    }
    if const { may_meet(oriel_frame::ui::NAMES) } {
        all.push(Box::new(oriel_ui::Painter::default()));
    }
    all
}
