// What the kernels that trace the screen share. They work in view axes: X right, Y up and Z back from the eye.

// Bits 0 and 1 are the quality of the sweep, and 2 and 3 that of the rays: 0 for none, else 1 to 3.
override VARIANT: u32;
const BOUNCE = 16u;
// Whether the depth of back faces was drawn.
const BACKS = 32u;

const PI = 3.14159265;
// The distance of a texel that shows no surface. A half float holds it.
const NOWHERE = 65000.0;

// The layers of the result, which `indirect.wgsl` describes. A single frame's sums have layers of the same names.
const GUIDE = 0;
const DIFFUSE = 1;
const BENT = 2;
const MIRRORED = 3;

fn has(flag: u32) -> bool {
    return (VARIANT & flag) != 0u;
}

fn sweep_quality() -> u32 {
    return VARIANT & 3u;
}

fn ray_quality() -> u32 {
    return (VARIANT >> 2u) & 3u;
}

fn view_axes() -> mat3x3f {
    return mat3x3f(view.right, view.up, view.back);
}

// How many pixels a texel is across. It stands for the first of them.
var<private> scale: f32;
var<private> texels: vec2f;

// Says whether this invocation has a texel.
fn enter(id: vec2u, size: vec2u) -> bool {
    texels = vec2f(size);
    let ratio = ceil(view.size / texels - 1e-4);
    scale = max(ratio.x, ratio.y);
    return all(id < size);
}

// The surface that a texel shows.
struct Point {
    position: vec3f,
    normal: vec3f,
    // How far it reaches away from the eye.
    thickness: f32,
}

// `packed` is its distance, its thickness, and its normal in stereographic projection.
fn unpack_point(texel: vec2i, packed: vec4f) -> Point {
    let across = lens_offset(vec2f(texel) * scale + 0.5) * mix(1.0, packed.x, view.perspective);
    let lift = 2.0 / (1.0 + dot(packed.zw, packed.zw));
    return Point(vec3f(across, -packed.x), vec3f(packed.zw * lift, lift - 1.0), packed.y);
}

fn is_there(point: Point) -> bool {
    return point.position.z > -NOWHERE;
}

fn eye_from(position: vec3f) -> vec3f {
    return select(vec3f(0.0, 0.0, 1.0), -normalize(position), view.perspective != 0.0);
}

// In metres, at a position.
fn texel_width(position: vec3f) -> f32 {
    return 2.0 * view.half_size.y / view.size.y * scale * mix(1.0, -position.z, view.perspective);
}

