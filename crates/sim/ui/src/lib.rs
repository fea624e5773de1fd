//! Text, layout and widgets.
//!
//! Internal to Oriel: games use the `oriel` crate.
//!
//! Components are gathered into a `screen` of laid-out trees, which is only a cache. `interact` works it with a
//! player's input, `paint` describes it to a renderer, and `inspect` to a tool.

mod components;
mod element;
mod gather;
#[doc(hidden)]
pub mod inspect;
mod interact;
mod layout;
mod paint;
mod reach;
mod rect;
mod screen;
#[doc(hidden)]
pub mod text;
mod tree;
mod watch;

use oriel_assets::Font;
use oriel_core::{Handle, Result};
use oriel_ecs::{Commands, EventReader, First, IntoSystem, Last, ResMut, Update};
use oriel_plugin::Scope;
use oriel_scene::{AssetChange, AssetEvent};

pub use self::{components::*, paint::Painter, screen::Work};
use self::{
    screen::{Kept, Screen},
    text::Fonts,
};

/// The public types through which a game can have elements: those that can have an overlay, but for touch controls.
pub const ELEMENTS: &[&str] = oriel_frame::ui::NAMES.split_at(2).1;

/// Adds the UI. It takes its input before whatever is added later.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    let world = scope.world();
    // Not through the scope: a World that outlives its App keeps its entities whole.
    world.register::<Ui>()?;
    world.register::<UiFollow>()?;
    world.register::<UiTheme>()?;
    world.register::<Text>()?;
    world.register::<Panel>()?;
    world.register::<Image>()?;
    world.register::<Bar>()?;
    world.register::<Control>()?;
    world.register::<Button>()?;
    world.register::<Slider>()?;
    world.register::<TextField>()?;
    world.register::<Scroll>()?;
    world.register_event::<UiEvent>()?;
    let screen = Screen::new(world)?;
    scope.resource(Kept(Some(Box::new(screen))))?;
    scope.resource(Fonts::default())?;
    scope.participant(interact::Hands::default())?;

    // Asked for this early, fonts are there before the first picture that needs them.
    Fonts::want(scope.world(), Font::builtin())?;
    scope.on_add::<Text>(|world, entity, commands| {
        world.try_get::<Text>(entity).into_iter().for_each(|text| want(commands, text.font));
    })?;
    scope.on_add::<UiTheme>(|world, entity, commands| {
        let fonts = world.try_get::<UiTheme>(entity).into_iter().flat_map(|theme| &theme.fonts);
        fonts.for_each(|&font| want(commands, font));
    })?;

    scope.system(Update, notice_assets.named("oriel.uiAssets").in_set(First).before("uiInput"))?;
    scope.system(Update, interact::take_input.named("uiInput").in_set(First).before("input"))?;
    scope.system(Update, interact::settle.named("ui").in_set(Last))
}

fn want(commands: &mut Commands, font: Handle<Font>) {
    if !font.is_none() {
        commands.run(move |world| Fonts::want(world, font).map(drop));
    }
}

fn notice_assets(events: EventReader<AssetEvent>, mut kept: ResMut<Kept>) {
    let matters =
        |event: &AssetEvent| event.change != AssetChange::Loaded && matches!(&*event.kind, "texture" | "font");
    if let Some(screen) = kept.0.as_mut().filter(|_| events.iter().any(matters)) {
        screen.stale = true;
    }
}
