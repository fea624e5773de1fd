// A feature's own group. None of it is public. `Bound` names each binding, and each is numbered for its pass.

// `Running` in the renderer's `features/instance.rs`, and then the rows of the parameters.
struct FeatureRunning {
    place: mat4x4f,
    earlier: mat4x4f,
    inverse: mat4x4f,
    tick: u32,
    seed: u32,
    data_length: u32,
    is_first: u32,
    delta: f32,
    lag: f32,
    rows: array<vec4f>,
}

// These are storage, since lavapipe cannot branch on a stage's fourth uniform.
@group(2) @binding(999) var<storage> feature_running: FeatureRunning;
@group(2) @binding(999) var<storage> feature_data: array<f32>;
@group(2) @binding(999) var<storage> feature_round: u32;
@group(2) @binding(999) var feature_depths: texture_2d<f32>;
@group(2) @binding(999) var feature_picture: texture_2d<f32>;
@group(2) @binding(999) var feature_smoothly: sampler;

// Outside the picture, as where there is no surface, it is 0.
fn feature_depth(pixel: vec2f) -> f32 {
    let is_inside = all(pixel >= vec2f()) && all(pixel < view.size);
    return select(0.0, textureLoad(feature_depths, vec2u(select(vec2f(), pixel, is_inside)), 0).x, is_inside);
}

fn feature_surface(pixel: vec2f) -> vec3f {
    return position_at(floor(pixel) + 0.5, feature_depth(pixel));
}

// The way along the surface for one pixel's move, on whichever side does not cross an edge.
fn feature_slope(pixel: vec2f, way: vec2f) -> vec3f {
    let middle = feature_surface(pixel);
    let ahead = feature_surface(pixel + way) - middle;
    let behind = middle - feature_surface(pixel - way);
    return unit(select(ahead, behind, dot(behind, behind) < dot(ahead, ahead)));
}
