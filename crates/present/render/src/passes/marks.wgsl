// What lettering, lines and points share. Each piece is two triangles.

struct Mark {
    transform: Transform,
    size: f32,
    rim: f32,
    style: u32,
    layers: u32,
    color: vec4f,
    rim_color: vec4f,
    slot: vec4u,
}

struct Piece {
    place: vec4f,
    value: vec4f,
    kind: u32,
    slot: u32,
    span: vec2u,
}

@group(0) @binding(1) var<storage> marks: array<Mark>;
@group(0) @binding(2) var<storage> pieces: array<Piece>;
@group(0) @binding(3) var<storage> curves: array<array<vec2f, 3>>;
@group(0) @binding(4) var depths: texture_2d<f32>;

const GLYPH = 1u;
const RIM = 2u;
const SEGMENT = 3u;

const PIXELS = 1u;
const THROUGH = 2u;
const FACES = 4u;
const UPRIGHT = 8u;
const ROUND_CAP = 16u;
const SQUARE_CAP = 32u;
const ROUND_JOIN = 64u;
const MITER_JOIN = 128u;

struct Corner {
    @builtin(position) pixel: vec4f,
    // For a glyph: ems from its pen, and how far ahead of the eye that is.
    @location(0) along: vec3f,
    // Its kind, its style with its slot from the ninth bit on, and its span.
    @location(1) @interpolate(flat) facts: vec4u,
    @location(2) @interpolate(flat) color: vec4f,
    // The rest is for a segment: the colour of its far end, and the pixels of both.
    @location(3) @interpolate(flat) last_color: vec4f,
    @location(4) @interpolate(flat) ends: vec4f,
    // From each end to where the line goes on to, if it does.
    @location(5) @interpolate(flat) onward: vec4f,
    // Each end's radius in pixels, then each one's depth. A glyph has its rim first.
    @location(6) @interpolate(flat) sizes: vec4f,
}

struct Ink {
    color: vec4f,
    // How far ahead of the eye it is, and how far behind a surface it may be and still lie on it.
    distance: f32,
    sunk: f32,
}

// Without the frame's jitter, since marks are drawn after that has been averaged away.
fn steady_clip(position: vec4f) -> vec4f {
    let clip = view.clip_from_eye * position;
    return vec4f(clip.xy - view.jitter * vec2f(2.0, -2.0) / view.size * clip.w, clip.zw);
}

// The metres in a pixel, at a distance.
fn pixel_size(distance: f32) -> f32 {
    return 2.0 * view.half_size.y / view.size.y * mix(1.0, distance, view.perspective);
}

@vertex
fn corner(@builtin(vertex_index) vertex: u32) -> Corner {
    let piece = pieces[vertex / 6u];
    let mark = marks[piece.slot];
    let bit = 1u << (vertex % 6u);
    let is_far = vec2<bool>((bit & 0x32u) != 0u, (bit & 0x2cu) != 0u);
    if piece.kind == 0u || (mark.layers & view.layers) == 0u || mark.size <= 0.0 {
        return Corner();
    }
    // #if Lettering
    if piece.kind <= RIM {
        return glyph_corner(piece, mark, is_far);
    }
    // #end
    return stroke_corner(vertex / 6u, mark, is_far);
}

// What a piece leaves in a pixel, unless a surface hides it. `sunk` then says how far behind another mark it may be.
fn ink_before(it: Corner, surface: f32) -> Ink {
    let surface_slope = fwidth(surface);
    let across = dpdx(it.along);
    let down = dpdy(it.along);
    var found = Ink();
    // #if Lettering
    if it.facts.x <= RIM {
        found = glyph_ink(it, across, down);
    }
    // #end
    if it.facts.x > RIM {
        found = stroke_ink(it, surface_slope);
    }
    let margin = mix(0.002, 0.001 * found.distance, view.perspective);
    if (it.facts.y & THROUGH) != 0u {
        return Ink(saturate(found.color), view.near, 0.0);
    }
    let shown = f32(found.distance - found.sunk - margin <= surface);
    return Ink(saturate(found.color) * shown, found.distance, margin + 0.25 * (abs(across.z) + abs(down.z)));
}

fn ink(it: Corner) -> Ink {
    return ink_before(it, distance_at(textureLoad(depths, vec2u(it.pixel.xy), 0).x));
}

fn depth_at(distance: f32) -> f32 {
    let near = mix(1.0, view.near / max(distance, 1e-9), view.perspective);
    return saturate(near * ((view.far - distance) / (view.far - view.near)));
}

// A little behind where it is, so that marks in one plane are blended in their order.
@fragment
fn solid(it: Corner) -> @builtin(frag_depth) f32 {
    let found = ink(it);
    if found.color.a < 0.95 {
        discard;
    }
    return depth_at(found.distance + found.sunk);
}

struct Blended {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn paint(it: Corner) -> Blended {
    let found = ink(it);
    return Blended(vec4f(encode(found.color.rgb), 1.0) * found.color.a, depth_at(found.distance));
}

@fragment
fn shine(it: Corner) -> Blended {
    let found = ink(it);
    return Blended(vec4f(found.color.rgb, 1.0) * found.color.a, depth_at(found.distance));
}

// #if oriel-tools
// A `Sample` of a survey, which leaves it to its own depth test to hide a mark. Being unlit, it is never too dark.
fn sighted(it: Corner, detail: f32) -> Blended {
    let found = ink_before(it, view.far);
    if found.color.a < 0.1 {
        discard;
    }
    let depth = depth_at(found.distance - found.sunk);
    return Blended(vec4f(f32(0xc00001u + (it.facts.y >> 8u)), depth, detail, 1.0), depth);
}

@fragment
fn sight(it: Corner) -> Blended {
    // Its normal is towards the camera.
    return sighted(it, f32(pack4x8unorm(vec4f(view.back * 0.5 + 0.5, 0.0))));
}

@fragment
fn alone(it: Corner) -> @location(0) vec4f {
    return sighted(it, 2.0).color;
}
// #end
