//! The value of one channel at one time, as glTF defines it.
//!
//! Invariant: lanes only add and multiply, and are summed in one order, so every host gets the same bits.

use oriel_assets::{Channel, Interpolation, Property};
use oriel_core::math::{Vec4, acos, sin};
use wide::f32x4;

/// Where a time is among some keys. Channels with the same keys share it.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    /// The key at or before it, or else the first.
    key: usize,
    /// The seconds from that to the next. Before the first key and after the last, 0.
    span: f32,
    /// How much of that has passed.
    t: f32,
}

impl Moment {
    pub fn new(times: &[f32], time: f32) -> Self {
        let next = times.partition_point(|&key| key <= time);
        if next == 0 || next == times.len() {
            return Self { key: next.saturating_sub(1), span: 0.0, t: 0.0 };
        }
        let span = times[next] - times[next - 1];
        Self { key: next - 1, span, t: (time - times[next - 1]) / span }
    }

    /// Its numbers fill the start of the result.
    #[inline(always)]
    pub fn of(self, channel: &Channel) -> Vec4 {
        if matches!(channel.interpolation, Interpolation::Cubic) {
            return self.on_curve(channel);
        }
        let from = item(channel, self.key);
        vector(if self.span == 0.0 || matches!(channel.interpolation, Interpolation::Step) {
            from
        } else if matches!(channel.property, Property::Rotation) {
            turn(from, item(channel, self.key + 1), self.t)
        } else {
            from + (item(channel, self.key + 1) - from) * f32x4::splat(self.t)
        })
    }

    fn on_curve(self, channel: &Channel) -> Vec4 {
        let (Self { span, t, .. }, item) = (self, |at: usize| vector(item(channel, self.key * 3 + at)));
        if span == 0.0 {
            return item(1);
        }
        let (from, leaving, arriving, to, rest) = (item(1), item(2), item(3), item(4), 1.0 - t);
        let curve = from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * rest - arriving * t) * (span * t * rest);
        if channel.property == Property::Rotation { unit_or(curve, from) } else { curve }
    }
}

/// Before its first key and after its last, a channel holds.
pub fn sample(channel: &Channel, time: f32) -> Vec4 {
    Moment::new(&channel.times, time).of(channel)
}

/// Along the shorter arc between two quaternions.
pub fn arc(from: Vec4, to: Vec4, t: f32) -> Vec4 {
    vector(turn(lanes(from), lanes(to), t))
}

/// `value` at length 1, unless it has no direction.
#[inline(always)]
pub fn unit_or(value: Vec4, otherwise: Vec4) -> Vec4 {
    vector(unit(lanes(value), lanes(otherwise)))
}

#[inline(always)]
fn item(Channel { property, values, .. }: &Channel, at: usize) -> f32x4 {
    f32x4::from_array(match property {
        Property::Rotation => {
            let it = &values[at * 4..][..4];
            [it[0], it[1], it[2], it[3]]
        }
        Property::Weight(_) => [values[at], 0.0, 0.0, 0.0],
        _ => [values[at * 3], values[at * 3 + 1], values[at * 3 + 2], 0.0],
    })
}

#[inline(always)]
fn turn(from: f32x4, to: f32x4, t: f32) -> f32x4 {
    let cosine = dot(from, to);
    let (gap, rest) = (cosine.abs() - 1.0, 1.0 - t);
    let (early, late) = if gap > -0.005 {
        // Under 11 degrees, as most keys are apart, the chord is within 0.002 degrees of the arc.
        (rest, t)
    } else if gap > -0.1 {
        (sine_share(rest, gap), sine_share(t, gap))
    } else {
        let angle = acos(cosine.abs());
        (sin(angle * rest), sin(angle * t))
    };
    let mixed = from * f32x4::splat(early) + to * f32x4::splat(if cosine < 0.0 { -late } else { late });
    unit(mixed, f32x4::from_array([0.0, 0.0, 0.0, 1.0]))
}

/// sin(tθ) / sin θ, by its series in `gap`, which is cos θ - 1. Above -0.1, that is within two millionths.
#[inline(always)]
fn sine_share(t: f32, gap: f32) -> f32 {
    let square = t * t;
    let third = 1.0 + (square - 9.0) * (1.0 / 21.0) * gap;
    let second = 1.0 + (square - 4.0) * (1.0 / 10.0) * gap * third;
    t * (1.0 + (square - 1.0) * (1.0 / 3.0) * gap * second)
}

#[inline(always)]
fn unit(value: f32x4, otherwise: f32x4) -> f32x4 {
    // Not glam's, whose square root is done in software in WebAssembly.
    let scale = 1.0 / dot(value, value).sqrt();
    if scale > 0.0 && scale < f32::INFINITY { value * f32x4::splat(scale) } else { otherwise }
}

#[inline(always)]
fn dot(a: f32x4, b: f32x4) -> f32 {
    let [x, y, z, w] = (a * b).to_array();
    (x + y) + (z + w)
}

#[inline(always)]
fn lanes(it: Vec4) -> f32x4 {
    f32x4::from_array([it.x, it.y, it.z, it.w])
}

#[inline(always)]
fn vector(it: f32x4) -> Vec4 {
    Vec4::from_array(it.to_array())
}
