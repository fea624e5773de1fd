//! Sticks and buttons on a touch screen.
//!
//! Invariant: a finger that comes down on one is its own until it is lifted. The game sees the stick or the action, and
//! never that finger.

use oriel_core::{
    Result,
    math::{Vec2, vec2},
};
use oriel_ecs::{Changed, Component, Entity, First, IntoSystem, Query, Res, ResMut, Update};
use oriel_plugin::Scope;
use serde::{Deserialize, Serialize};

use crate::{Input, InputEvent};

/// A thumb may land this many radii from the middle of a stick, and of a button.
const REACH: [f32; 2] = [1.5, 1.15];

/// A stick on the screen, for a thumb. It is drawn while the first player uses the touch screen.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct TouchStick {
    /// What it moves: `LeftStick`, `RightStick`, or an axis of `oriel.toml`.
    pub axis: String,
    /// Its middle, as a share of the picture's width and height from the top left.
    #[field(min = 0, max = 1)]
    pub center: Vec2,
    /// How far it can be pushed, as a share of the picture's shorter side.
    #[field(min = 0.001, max = 1)]
    pub radius: f32,
    /// Whether it is drawn whatever the player uses.
    pub always: bool,
    /// How it is pushed: at most 1 long, with +Y up.
    #[field(derived)]
    pub value: Vec2,
}

impl Default for TouchStick {
    fn default() -> Self {
        Self { axis: "LeftStick".into(), center: vec2(0.17, 0.74), radius: 0.13, always: false, value: Vec2::ZERO }
    }
}

/// A button on the screen, for a thumb. It is drawn while the first player uses the touch screen.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct TouchButton {
    /// What it presses: an action of `oriel.toml`, or a key.
    pub action: String,
    /// Its middle, as a share of the picture's width and height from the top left.
    #[field(min = 0, max = 1)]
    pub center: Vec2,
    /// As a share of the picture's shorter side.
    #[field(min = 0.001, max = 1)]
    pub radius: f32,
    /// Whether it is drawn whatever the player uses.
    pub always: bool,
    /// Whether a finger is on it.
    #[field(derived)]
    pub held: bool,
}

impl Default for TouchButton {
    fn default() -> Self {
        Self { action: "PadSouth".into(), center: vec2(0.86, 0.76), radius: 0.09, always: false, held: false }
    }
}

/// A finger on a stick or a button.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Grip {
    pub player: u32,
    pub finger: u32,
    entity: u64,
    /// What is sent when it ends, even if its entity has gone by then.
    pub rest: InputEvent,
}

type Sticks<'w> = Query<'w, (Entity, &'static mut TouchStick)>;
type Buttons<'w> = Query<'w, (Entity, &'static mut TouchButton)>;

/// Adds [`TouchStick`] and [`TouchButton`].
pub fn touch_controls(scope: &mut Scope) -> Result<()> {
    scope.component::<TouchStick>()?;
    scope.component::<TouchButton>()?;
    scope.system(Update, check_names.named("oriel.checkTouchControls").in_set(First).before("input"))?;
    scope.system(Update, follow_fingers.named("oriel.touchControls").in_set(First).before("input"))
}

impl TouchStick {
    fn event(&self, push: Vec2) -> InputEvent {
        match self.axis.as_str() {
            "LeftStick" => InputEvent::LeftStick(push),
            "RightStick" => InputEvent::RightStick(push),
            axis => InputEvent::Axis(axis.into(), push),
        }
    }
}

/// Looks each name up, so that an unknown one is reported even where nobody touches the screen.
fn check_names(
    input: Res<Input>,
    sticks: Query<&TouchStick, Changed<TouchStick>>,
    buttons: Query<&TouchButton, Changed<TouchButton>>,
) {
    let bindings = input.bindings();
    for stick in sticks.iter().filter(|it| !matches!(it.axis.as_str(), "LeftStick" | "RightStick")) {
        bindings.axis(&stick.axis);
    }
    for button in buttons.iter().filter(|it| bindings.press(&it.action).is_err()) {
        bindings.action(&button.action);
    }
}

fn follow_fingers(mut input: ResMut<Input>, mut sticks: Sticks, mut buttons: Buttons) {
    if input.grips.is_empty() && !input.arrived.iter().any(|it| matches!(it.1, InputEvent::Touch(..))) {
        return;
    }
    let size = input.viewport().as_vec2();
    // In radii, with +Y up. It is not a number for a control whose fields are not, which no finger then reaches.
    let offset =
        |at: Vec2, center: Vec2, radius: f32| (at - center * size) / (radius * size.min_element()) * vec2(1.0, -1.0);
    let (mut grips, mut passed) = (std::mem::take(&mut input.grips), Vec::new());
    let is_gone = |grip: &mut Grip| !sticks.contains(grip.entity()) && !buttons.contains(grip.entity());
    passed.extend(grips.extract_if(.., is_gone).map(|grip| (grip.player, grip.rest)));

    // The fingers that are the game's, and stay so even if they slide onto a control.
    let mut free: Vec<(u32, u32)> = Vec::new();
    for (player, own) in input.players.iter().enumerate() {
        free.extend(own.controls.fingers.iter().map(|finger| (player as u32, finger.id)));
    }
    for (player, event) in std::mem::take(&mut input.arrived) {
        let InputEvent::Touch(finger, at) = event else {
            let ends = |finger| event == InputEvent::Blur || event == InputEvent::Lift(finger);
            free.retain(|it| !(it.0 == player && ends(it.1)));
            for grip in grips.extract_if(.., |grip| grip.player == player && ends(grip.finger)) {
                sticks.find_mut(grip.entity()).into_iter().for_each(|(_, mut stick)| stick.value = Vec2::ZERO);
                buttons.find_mut(grip.entity()).into_iter().for_each(|(_, mut button)| button.held = false);
                passed.push((player, grip.rest));
            }
            passed.push((player, event));
            continue;
        };
        let own = |grips: &[Grip]| grips.iter().find(|it| (it.player, it.finger) == (player, finger)).map(Grip::entity);
        if own(&grips).is_none() && !free.contains(&(player, finger)) {
            let near_sticks = sticks.iter().map(|(it, stick)| (it, offset(at, stick.center, stick.radius) / REACH[0]));
            let near_buttons =
                buttons.iter().map(|(it, button)| (it, offset(at, button.center, button.radius) / REACH[1]));
            let near = near_sticks.chain(near_buttons).map(|(entity, offset)| (entity, offset.length()));
            let near = near.filter(|&(entity, far)| far <= 1.0 && grips.iter().all(|grip| grip.entity() != entity));
            if let Some((entity, _)) = near.min_by(|a, b| a.1.total_cmp(&b.1)) {
                let mut rest = sticks.find(entity).map(|(_, stick)| stick.event(Vec2::ZERO));
                if let Some((_, mut button)) = buttons.find_mut(entity).filter(|_| rest.is_none()) {
                    // An unknown name is reported where the event is applied.
                    let press = input.bindings().press(&button.action);
                    let press = press.unwrap_or_else(|_| InputEvent::Action(button.action.clone(), true));
                    (rest, button.held) = (press.undone(), true);
                    passed.push((player, press));
                }
                grips.extend(rest.map(|rest| Grip { player, finger, entity: entity.to_bits(), rest }));
            }
        }
        let Some(entity) = own(&grips) else {
            free.extend((!free.contains(&(player, finger))).then_some((player, finger)));
            passed.push((player, event));
            continue;
        };
        if let Some((_, mut stick)) = sticks.find_mut(entity) {
            let push = offset(at, stick.center, stick.radius).clamp_length_max(1.0);
            stick.value = if push.is_finite() { push } else { Vec2::ZERO };
            passed.push((player, stick.event(stick.value)));
        }
    }
    (input.grips, input.arrived) = (grips, passed);
}

impl Grip {
    fn entity(&self) -> Entity {
        Entity::from_bits(self.entity)
    }
}
