//! Debug lines, for scripts. A colour that is left out is yellow.

use oriel_core::{
    Color, Result,
    math::{Quat, Vec3},
};
use oriel_physics::DebugDraw;
use oriel_script::{Context, functions};

fn draw(cx: &mut Context, color: Option<Color>, shape: impl FnOnce(&mut DebugDraw, Color)) -> Result<()> {
    cx.world_mut()?.resource_mut().map(|debug| shape(debug, color.unwrap_or(Color::rgb(1.0, 1.0, 0.0))))
}

functions! { debug:
    /// A straight line. What is drawn lasts until its schedule next runs; what is drawn in `Startup`, for good.
    fn line(cx, from: Vec3, to: Vec3, color: Option<Color>) -> () {
        draw(cx, color, |debug, color| debug.line(from, to, color))
    }

    /// A line with a head at `to`.
    fn arrow(cx, from: Vec3, to: Vec3, color: Option<Color>) -> () {
        draw(cx, color, |debug, color| debug.arrow(from, to, color))
    }

    /// A circle that faces along `normal`.
    fn circle(cx, center: Vec3, normal: Vec3, radius: f32, color: Option<Color>) -> () {
        draw(cx, color, |debug, color| debug.circle(center, normal, radius, color))
    }

    /// A sphere, as three circles.
    fn ball(cx, center: Vec3, radius: f32, color: Option<Color>) -> () {
        draw(cx, color, |debug, color| debug.ball(center, radius, color))
    }

    /// A box of this whole size.
    fn cuboid(cx, center: Vec3, size: Vec3, rotation: Option<Quat>, color: Option<Color>) -> () {
        draw(cx, color, |debug, color| debug.cuboid(center, size, rotation.unwrap_or_default(), color))
    }

    /// A capsule around the line between two points.
    fn capsule(cx, from: Vec3, to: Vec3, radius: f32, color: Option<Color>) -> () {
        draw(cx, color, |debug, color| debug.capsule(from, to, radius, color))
    }
}
