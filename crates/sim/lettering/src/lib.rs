//! Marks: lettering, wide lines and points in the world.
//!
//! Internal to Oriel: games use the `oriel` crate. Invariant: a mark is only its component. What it looks like is worked
//! out when a frame is published, and nothing reads that back. Text is shaped as the UI's is.

mod components;
mod describer;
mod glyphs;
mod kinds;
mod strokes;

use oriel_assets::{Font, Mesh};
use oriel_core::{Handle, Result, lean::may_meet};
use oriel_ecs::World;
use oriel_frame::marks::HAS_LETTERING;
use oriel_plugin::Scope;
use oriel_scene::{Assets, enabled};
use oriel_ui::text::Fonts;

pub use self::{components::*, describer::Marks};

const HAS_STROKES: bool = may_meet(&["Polyline", "PointCloud"]);

/// Adds `Lettering`, `Polyline` and `PointCloud`. It comes after the UI's plugin, whose fonts it shares.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    if HAS_LETTERING {
        scope.world().register::<Lettering>()?;
        if scope.world().resource::<Fonts>().is_err() {
            scope.resource(Fonts::default())?;
            Fonts::want(scope.world(), Font::builtin())?;
        }
    }
    if HAS_STROKES {
        scope.world().register::<Polyline>()?;
        scope.world().register::<PointCloud>()?;
    }
    Ok(())
}

/// Asks for the fonts and meshes that marks name, so that those are there before the first picture that needs them.
pub fn load_named(world: &mut World) -> Result<()> {
    if HAS_LETTERING {
        let fonts = enabled::<Lettering>(world).map(|(_, it)| it.font).filter(|font| !font.is_none());
        for font in fonts.collect::<Vec<_>>() {
            Fonts::want(world, font)?;
        }
    }
    if HAS_STROKES {
        let lines = enabled::<Polyline>(world).map(|(_, it)| it.mesh);
        let meshes = lines.chain(enabled::<PointCloud>(world).map(|(_, it)| it.mesh));
        for mesh in meshes.filter(|mesh| !mesh.is_none()).collect::<Vec<Handle<Mesh>>>() {
            _ = world.resource_mut::<Assets>()?.registry().alone(mesh);
        }
    }
    Ok(())
}
