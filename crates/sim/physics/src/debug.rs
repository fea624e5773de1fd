//! Lines that a game draws to see what it is doing.
//!
//! Invariant: they are no part of the hash or of snapshots, and nothing can read them but the picture.

use oriel_core::{
    Color, Error, Result, codes,
    math::{Quat, Vec3},
};
use oriel_ecs::{Errors, First, FixedSteps, FixedUpdate, IntoSystem, ResMut, Resource, Update};
use oriel_frame::lines::{Line, MOST_LINES};
use oriel_plugin::Scope;

use crate::wires;

/// Draws lines over the scene, faintly where it hides them. What is drawn in `Update` lasts until the next one, what
/// is drawn in a fixed step until the next step, and what is drawn in `Startup` for good.
#[derive(Default)]
pub struct DebugDraw {
    lists: [Vec<Line>; 3],
    /// The list that is being drawn to.
    open: usize,
    /// Rises with each change.
    pub(crate) version: u64,
    /// The first line that was refused, until it is reported. After that, `Some(None)`.
    fault: Option<Option<Error>>,
}

impl Resource for DebugDraw {}

const UPDATE: usize = 1;
const FIXED: usize = 2;

pub(crate) fn plugin(scope: &mut Scope) -> Result<()> {
    scope.resource(DebugDraw::default())?;
    let start = |list| move |mut debug: ResMut<DebugDraw>| debug.start(list);
    scope.system(Update, start(UPDATE).named("oriel.debug.start").in_set(First))?;
    scope.system(FixedUpdate, start(FIXED).named("oriel.debug.start").in_set(First))?;
    let resume = |mut debug: ResMut<DebugDraw>, mut errors: Errors| {
        debug.open = UPDATE;
        debug.fault.iter_mut().filter_map(Option::take).for_each(|error| errors.report(error));
    };
    scope.system(Update, resume.named("oriel.debug.resume").after(FixedSteps))
}

impl DebugDraw {
    /// A straight line.
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        let (line, list) = (line(from, to, color), &mut self.lists[self.open]);
        if !(from.is_finite() && to.is_finite() && line.color.iter().all(|it| it.is_finite())) {
            let (field, wanted) = ("DebugDraw".into(), "finite points and colours".into());
            self.fault.get_or_insert_with(|| {
                Some(codes::InvalidValue { field, wanted, found: format!("{from} to {to}") }.into())
            });
        } else if list.len() <= MOST_LINES {
            // One too many is kept, which tells the publisher to say so.
            list.push(line);
            self.version += 1;
        }
    }

    /// A line with a head at `to`.
    pub fn arrow(&mut self, from: Vec3, to: Vec3, color: Color) {
        self.line(from, to, color);
        let Some(along) = (to - from).try_normalize() else { return };
        let (size, (u, v)) = (from.distance(to) * 0.15, along.any_orthonormal_pair());
        [u, -u, v, -v].into_iter().for_each(|out| self.line(to, to + (out * 0.4 - along) * size, color));
    }

    /// A circle that faces along `normal`.
    pub fn circle(&mut self, center: Vec3, normal: Vec3, radius: f32, color: Color) {
        let (u, v) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
        wires::circle(center, [u * radius, v * radius], &mut |a, b| self.line(a, b, color));
    }

    /// A sphere, as three circles.
    pub fn ball(&mut self, center: Vec3, radius: f32, color: Color) {
        wires::capsule(Vec3::splat(radius), 0.0, &mut |a, b| self.line(center + a, center + b, color));
    }

    /// A box of this whole size.
    pub fn cuboid(&mut self, center: Vec3, size: Vec3, rotation: Quat, color: Color) {
        wires::cuboid(size / 2.0, &mut |a, b| self.line(center + rotation * a, center + rotation * b, color));
    }

    /// A capsule around the line between two points.
    pub fn capsule(&mut self, from: Vec3, to: Vec3, radius: f32, color: Color) {
        let (center, turn) = (from.midpoint(to), Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y)));
        let edge = &mut |a, b| self.line(center + turn * a, center + turn * b, color);
        wires::capsule(Vec3::splat(radius), from.distance(to) / 2.0, edge);
    }

    fn start(&mut self, list: usize) {
        self.version += u64::from(!self.lists[list].is_empty());
        self.lists[list].clear();
        self.open = list;
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = Line> {
        self.lists.iter().flatten().copied()
    }
}

pub(crate) fn line(from: Vec3, to: Vec3, Color { r, g, b, a }: Color) -> Line {
    Line { from, to, color: [r, g, b, a].map(|it| it.clamp(0.0, 1.0)) }
}
