// What every shader of a view knows. Positions are in eye space: the world's axes, with the eye at the origin.

// The most that a half float holds, with room for rounding.
const BRIGHTEST = 65000.0;
const LUMA = vec3f(0.2126, 0.7152, 0.0722);

struct Sun {
    toward: vec3f,
    // Exposed.
    illuminance: vec3f,
}

struct View {
    clip_from_eye: mat4x4f,
    planes: array<vec4f, 6>,
    right: vec3f,
    near: f32,
    up: vec3f,
    far: f32,
    back: vec3f,
    // 1, or 0 for an orthographic lens.
    perspective: f32,
    // In the world.
    eye: vec3f,
    exposure: f32,
    // In pixels.
    size: vec2f,
    // In metres; in perspective, at a distance of one.
    half_size: vec2f,
    background: vec4f,

    grid: vec3u,
    cluster_stride: u32,
    // A tile is two to this power pixels across.
    tile_shift: u32,
    point_lights: u32,
    sun_count: u32,
    // The World's, in seconds.
    time: f32,

    // The cosine and sine of the environment's rotation.
    ambient_turn: vec2f,
    // Its exposed luminance, or 0 if there is none.
    ambient_scale: f32,
    // How far ahead fog begins: at a portal's opening, since the view that sees the portal fogs the way there.
    air_start: f32,

    // How many of each the plan has that are not blended.
    items: u32,
    runs: u32,
    batches: u32,
    // How far rounding may move a stored depth, beyond what it does to any float.
    depth_step: f32,

    // Last frame's, without its jitter, from this frame's eye space.
    last_clip_from_eye: mat4x4f,
    // How far this frame's picture is moved, in pixels.
    jitter: vec2f,
    // How far right and up its middle is, in the units of `half_size`.
    shift: vec2f,
    // Counts from 0 since history was dropped.
    frame: u32,
    // 1 while an exact frame is drawn again and again, so that nothing moves.
    still: f32,
    // The World's seconds since it was last drawn.
    delta: f32,
    layers: u32,
    // 1, or 0 if what was kept from the last frame means nothing.
    history: f32,
    // Multiplies the coverages at which levels of detail change.
    lod_bias: f32,
    // 1, or 0 if the last frame's levels do not count.
    keeps_levels: f32,
    ladders: u32,

    suns: array<Sun, 8>,
}

// World from model: four columns of three numbers.
struct Transform {
    a: vec4f,
    b: vec4f,
    c: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;

fn eye_from_model(t: Transform) -> mat4x3f {
    return mat4x3f(t.a.xyz, vec3f(t.a.w, t.b.xy), vec3f(t.b.zw, t.c.x), t.c.yzw - view.eye);
}

// How far right and up a pixel is, in the units of `half_size`.
fn lens_offset(pixel: vec2f) -> vec2f {
    return ((pixel - view.jitter) / view.size * 2.0 - 1.0) * view.half_size * vec2f(1.0, -1.0) + view.shift;
}

// Where the environment is read for a direction of the world.
fn ambient_direction(d: vec3f) -> vec3f {
    let turn = view.ambient_turn;
    return vec3f(turn.x * d.x - turn.y * d.z, d.y, turn.y * d.x + turn.x * d.z);
}

// The bits of a float are nearly its logarithm, and cost nothing to take. They give four slices to each doubling of
// `1 + distance / 2`: half a metre deep at first, and the 32nd starts at 446 metres.
const ONE = 0x3f800000u;
const SLICE_SHIFT = 21u;

fn slice_start(slice: u32) -> f32 {
    return view.near + 2.0 * (bitcast<f32>(ONE + (slice << SLICE_SHIFT)) - 1.0);
}

fn cluster_at(pixel: vec2f, position: vec3f) -> vec3u {
    let depth = max(1.0 - (dot(position, view.back) + view.near) * 0.5, 1.0);
    let slice = min((bitcast<u32>(depth) - ONE) >> SLICE_SHIFT, view.grid.z - 1u);
    return vec3u(vec2u(pixel) >> vec2u(view.tile_shift), slice);
}

fn cluster_start(cell: vec3u) -> u32 {
    return ((cell.z * view.grid.y + cell.y) * view.grid.x + cell.x) * view.cluster_stride;
}
