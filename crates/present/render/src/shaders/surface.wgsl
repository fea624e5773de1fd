// What all lighting shares. `passes/direct.rs` binds group 0, `passes/indirect.rs` group 1, and a material group 2.

const PI = 3.14159265;

// What the scene has, so that a pipeline holds no code for what it lacks. Bits from 16 on are for indirect light.
override LIGHTING: u32 = 0u;
const AREAS = 0u;
const BEAMS = 1u;
const SHADOWS = 2u;
const SKY_SHADOWS = 3u;
const CONTACT_SHADOWS = 4u;

fn lit_with(bit: u32) -> bool {
    return ((LIGHTING >> bit) & 1u) != 0u;
}

@group(0) @binding(6) var lobe_table: texture_2d<f32>;
@group(0) @binding(7) var clamped: sampler;
// What is behind glass, or else the distances that contact shadows march through.
@group(0) @binding(8) var screen_copy: texture_2d<f32>;

struct MetalRough {
    position: vec3f,
    normal: vec3f,
    color: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
}

fn unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-37));
}

fn greatest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn toward_eye(position: vec3f) -> vec3f {
    return select(view.back, -normalize(position), view.perspective != 0.0);
}

// Where a point is in the picture, from 0 to 1.
fn picture_place(position: vec3f) -> vec2f {
    let clip = view.clip_from_eye * vec4f(position, 1.0);
    return clip.xy / max(clip.w, 1e-20) * vec2f(0.5, -0.5) + 0.5;
}

// The metres that a pixel covers at a point.
fn pixel_width(position: vec3f) -> f32 {
    return 2.0 * view.half_size.y / view.size.y * mix(1.0, -dot(position, view.back), view.perspective);
}
