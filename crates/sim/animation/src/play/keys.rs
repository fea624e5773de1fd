//! The value of one channel at one time, as glTF defines it.

use oriel_assets::{Channel, Interpolation, Property};
use oriel_core::math::{Vec4, acos, sin};

/// Its numbers fill the start of the result. Before its first key and after its last, it holds.
#[inline]
pub fn sample(channel: &Channel, time: f32) -> Vec4 {
    let Channel { property, interpolation, times, values, .. } = channel;
    let item = |at: usize| match property {
        Property::Rotation => Vec4::from_slice(&values[at * 4..]),
        Property::Weight(_) => Vec4::new(values[at], 0.0, 0.0, 0.0),
        _ => Vec4::new(values[at * 3], values[at * 3 + 1], values[at * 3 + 2], 0.0),
    };
    let value = |key: usize| item(if *interpolation == Interpolation::Cubic { key * 3 + 1 } else { key });
    let next = times.partition_point(|&key| key <= time);
    if next == 0 || next == times.len() || *interpolation == Interpolation::Step {
        return value(next.saturating_sub(1));
    }
    let (last, span) = (next - 1, times[next] - times[next - 1]);
    let (from, to, t) = (value(last), value(next), (time - times[last]) / span);
    if *interpolation == Interpolation::Cubic {
        let (leaving, arriving, rest) = (item(last * 3 + 2), item(next * 3), 1.0 - t);
        let curve = from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * rest - arriving * t) * (span * t * rest);
        return if *property == Property::Rotation { curve.normalize_or(from) } else { curve };
    }
    if *property == Property::Rotation { arc(from, to, t) } else { from + (to - from) * t }
}

/// Along the shorter arc between two quaternions.
#[inline]
pub fn arc(from: Vec4, to: Vec4, t: f32) -> Vec4 {
    let cosine = from.dot(to);
    let to = if cosine < 0.0 { -to } else { to };
    // Under 11 degrees, as most keys are apart, the chord is within 0.002 degrees of the arc.
    let mixed = if cosine.abs() > 0.995 {
        from.lerp(to, t)
    } else {
        let angle = acos(cosine.abs());
        from * sin(angle * (1.0 - t)) + to * sin(angle * t)
    };
    mixed.normalize_or(Vec4::W)
}
