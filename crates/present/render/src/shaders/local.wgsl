// A light that has a place: `LocalLight` in `scene/lights.rs`.

const POINT = 0u;
const SPOT = 1u;
const AREA = 2u;

struct LocalLight {
    // In the world.
    position: vec3f,
    inverse_range_squared: f32,
    // Candela; of an area, candela per square metre.
    intensity: vec3f,
    range: f32,
    axis: vec3f,
    kind: u32,
    // To the right, as the light sees it.
    across: vec3f,
    // Its first shadow map plus one, or 0.
    shadow: u32,
    // The cosines of a spot's outer and inner angle, or half of an area's sides.
    spread: vec2f,
    // Their layers of `beams` plus one, or 0.
    profile: u32,
    cookie: u32,
}
