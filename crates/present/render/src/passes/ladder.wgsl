// #if LevelOfDetail
// When the members of one group change level: `Ladder` in `scene/levels.rs`.
struct Ladder {
    // The sphere whose coverage counts.
    centre: vec3f,
    radius: f32,
    // Each level is for less than its own. Zeros follow the last.
    coverages: array<vec4f, 2>,
    first_member: u32,
    first_thread: u32,
    end_thread: u32,
    hysteresis: f32,
}

// `span` is half the picture's height, in metres at the instance. Each coverage is moved by `band`, away from `last`.
fn level_of(ladder: Ladder, placed: mat4x3f, span: f32, band: f32, last: u32) -> u32 {
    let radius = ladder.radius * max(max(length(placed[0]), length(placed[1])), length(placed[2]));
    let lower = vec4f(span * (1.0 - band));
    let higher = vec4f(span * (1.0 + band));
    let first = ladder.coverages[0] * select(lower, higher, vec4u(0u, 1u, 2u, 3u) < vec4u(last));
    let second = ladder.coverages[1] * select(lower, higher, vec4u(4u, 5u, 6u, 7u) < vec4u(last));
    return dot(vec4u(vec4f(radius) < first) + vec4u(vec4f(radius) < second), vec4u(1u));
}
// #end
