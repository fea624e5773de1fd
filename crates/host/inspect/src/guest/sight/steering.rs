//! Moves of the observer, by what they mean.
//!
//! Invariant: it stays upright, and what it looks at is its pivot. One that is not placed yet starts from the game's
//! camera.

use std::f32::consts::FRAC_PI_2;

use oriel_core::{
    Result, Value,
    math::{Vec3, asin, atan2, cos, sin, tan, vec3},
};
use oriel_scene::{Observer, Transform};

use super::{Guest, GuestOperation, interaction};
use crate::{Kind, Parameter, arguments};

/// Past straight up or down, it would turn over.
const STEEPEST: f32 = FRAC_PI_2 - 0.001;
const AMOUNT: Kind = Kind::Number(-1e3, 1e3);

arguments!(Move {
    /// Metres to its right, towards its top, and ahead.
    by: Vec3 = Parameter::positional("RIGHT,UP,AHEAD", Kind::Point).required(),
    /// Fails unless this interaction is under way.
    interaction: Option<u64> = interaction::parameter(),
});

arguments!(Turn {
    /// Radians by which its gaze turns to the left.
    yaw: f32 = Parameter::positional("YAW", AMOUNT).required(),
    /// Radians by which its gaze turns down.
    pitch: f32 = Parameter::positional("PITCH", AMOUNT),
    /// Fails unless this interaction is under way.
    interaction: Option<u64> = interaction::parameter(),
});

arguments!(Pan {
    /// How far it goes to the right, in heights of the picture at its pivot.
    right: f32 = Parameter::positional("RIGHT", AMOUNT).required(),
    /// How far it goes up, likewise.
    up: f32 = Parameter::positional("UP", AMOUNT),
    /// Fails unless this interaction is under way.
    interaction: Option<u64> = interaction::parameter(),
});

arguments!(Dolly {
    /// Multiplies its distance from the pivot, and an orthographic lens's height.
    factor: f32 = Parameter::positional("FACTOR", Kind::Number(1e-3, 1e3)).required(),
    /// Fails unless this interaction is under way.
    interaction: Option<u64> = interaction::parameter(),
});

pub fn operations() -> [GuestOperation; 5] {
    const REPLY: &str = "The reply is that of `observer get`.";
    [
        GuestOperation::new("observer move", "Carries the observer and its pivot along its own axes.", travel)
            .offered(REPLY, "oriel observer move 0,0,2"),
        GuestOperation::new("observer look", "Turns the observer where it stands.", look)
            .offered(REPLY, "oriel observer look 0.5 0"),
        GuestOperation::new("observer orbit", "Swings the observer around its pivot.", orbit)
            .offered(REPLY, "oriel observer orbit 1.57 0.2"),
        GuestOperation::new("observer pan", "Slides the observer and its pivot across the picture.", pan)
            .offered(REPLY, "oriel observer pan 0.5 0"),
        GuestOperation::new("observer dolly", "Brings the observer nearer to its pivot, or takes it back.", dolly)
            .offered(REPLY, "oriel observer dolly 0.5"),
    ]
}

fn carried(observer: Observer, by: Vec3) -> Observer {
    let axes = Transform::at(observer.eye).looking_at(observer.target);
    let by = axes.right() * by.x + axes.up() * by.y + axes.forward() * by.z;
    Observer { eye: observer.eye + by, target: observer.target + by, ..observer }
}

/// From the eye to the pivot, after a turn.
fn gaze(Observer { eye, target, .. }: Observer, turn: &Turn) -> Vec3 {
    let axes = Transform::at(eye).looking_at(target);
    let yaw = atan2(-axes.right().z, axes.right().x) + turn.yaw;
    let pitch = (asin(-axes.forward().y.clamp(-1.0, 1.0)) + turn.pitch).clamp(-STEEPEST, STEEPEST);
    -vec3(sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)) * eye.distance(target)
}

async fn travel(guest: &mut Guest, Move { by, interaction }: Move) -> Result<Value> {
    let now = guest.starting_point();
    guest.observe(carried(now, by), interaction)
}

async fn look(guest: &mut Guest, turn: Turn) -> Result<Value> {
    let now = guest.starting_point();
    guest.observe(Observer { target: now.eye + gaze(now, &turn), ..now }, turn.interaction)
}

async fn orbit(guest: &mut Guest, turn: Turn) -> Result<Value> {
    let now = guest.starting_point();
    guest.observe(Observer { eye: now.target - gaze(now, &turn), ..now }, turn.interaction)
}

async fn pan(guest: &mut Guest, Pan { right, up, interaction }: Pan) -> Result<Value> {
    let now = guest.starting_point();
    let height = now.height.unwrap_or(2.0 * now.eye.distance(now.target) * tan(now.fov_degrees.to_radians() / 2.0));
    guest.observe(carried(now, vec3(right, up, 0.0) * height), interaction)
}

async fn dolly(guest: &mut Guest, Dolly { factor, interaction }: Dolly) -> Result<Value> {
    let now = guest.starting_point();
    let (eye, height) = (now.target + (now.eye - now.target) * factor, now.height.map(|height| height * factor));
    guest.observe(Observer { eye, height, ..now }, interaction)
}
