// Texels count from the top left, and a sprite's own points from its bottom left.

// `Look` in the frame's `sprites.rs`.
struct Look {
    color: vec4f,
    region: vec4f,
    slice: vec4f,
    size: vec2f,
    anchor: vec2f,
    drift: vec2f,
    origin: vec2f,
    density: f32,
    image: u32,
    flags: u32,
    mask: u32,
}

struct Image {
    size: vec2f,
    pool: u32,
    layer: u32,
    levels: u32,
}

struct Frame {
    region: vec4f,
    offset: vec2f,
    image: u32,
}

// Only a `Corner` has this flag.
const SLICED = 1u;
const PIXELATED = 8u;
const FLIPS = vec2u(16u, 32u);
const REPEATS = vec2u(64u, 128u);
const FLIP_DIAGONAL = 256u;

@group(0) @binding(1) var<storage> looks: array<Look>;
@group(0) @binding(2) var<storage> positions: array<array<f32, 3>>;
@group(0) @binding(3) var<storage> axes: array<array<f32, 6>>;
@group(0) @binding(4) var<storage> images: array<Image>;
@group(0) @binding(5) var<storage> frames: array<Frame>;
@group(0) @binding(6) var<storage> cells: array<u32>;

@group(1) @binding(0) var pool0: texture_2d_array<f32>;
@group(1) @binding(1) var pool1: texture_2d_array<f32>;
@group(1) @binding(2) var pool2: texture_2d_array<f32>;
@group(1) @binding(3) var pool3: texture_2d_array<f32>;
@group(1) @binding(4) var pool4: texture_2d_array<f32>;
@group(1) @binding(5) var pool5: texture_2d_array<f32>;
@group(1) @binding(6) var pool6: texture_2d_array<f32>;
@group(1) @binding(7) var pool7: texture_2d_array<f32>;
@group(1) @binding(8) var<uniform> bank: vec4u;

struct Corner {
    @builtin(position) pixel: vec4f,
    // In texels, before its middle is stretched.
    @location(0) along: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) region: vec4f,
    @location(3) @interpolate(flat) slice: vec4f,
    // Where `along` ends, and then the size of its image.
    @location(4) @interpolate(flat) sizes: vec4f,
    // Its image's pool, layer and coarsest level to read, and then its flags under its slot.
    @location(5) @interpolate(flat) source: vec4u,
}

// A slot's X and Y axes, and where it is in eye space once parallax has moved it.
fn drifted(slot: u32, look: Look) -> mat3x3f {
    let both = axes[slot];
    let x = vec3f(both[0], both[1], both[2]);
    let y = vec3f(both[3], both[4], both[5]);
    let place = vec3f(positions[slot][0], positions[slot][1], positions[slot][2]) - view.eye;
    return mat3x3f(x, y, place - (place + x * look.origin.x + y * look.origin.y) * vec3f(look.drift, 0.0));
}

// The coarsest level at which a part of this size has a whole texel, wherever it lies.
fn coarsest_in(size: vec2f) -> u32 {
    return firstLeadingBit(u32(max(min(size.x, size.y), 2.0))) - 1u;
}

// All of a corner but what a sprite and a tile do differently. What this draw must leave out has no area.
fn corner_at(position: vec3f, slot: u32, look: Look, image: Image, region: vec4f, is_drawn: bool) -> Corner {
    var corner = Corner();
    if is_drawn && image.levels > 0u && image.pool / 8u == bank.x && (look.mask & view.layers) != 0u {
        corner.pixel = view.clip_from_eye * vec4f(position, 1.0);
    } else {
        corner.pixel = vec4f(2.0, 2.0, 2.0, 1.0);
    }
    corner.color = vec4f(look.color.rgb, 1.0) * min(look.color.a, 1.0);
    corner.region = region;
    let coarsest = min(max(image.levels, 1u) - 1u, coarsest_in(region.zw));
    corner.source = vec4u(image.pool % 8u, image.layer, coarsest, (look.flags & PIXELATED) | (slot << 8u));
    return corner;
}

@vertex
fn sprite(@builtin(vertex_index) vertex: u32, @location(0) slot: u32) -> Corner {
    let look = looks[slot];
    let image = images[look.image];
    let region = select(vec4f(0.0, 0.0, image.size), look.region, all(look.region.zw > vec2f()));
    let is_swapped = (look.flags & FLIP_DIAGONAL) != 0u;
    let size = select(select(region.zw, region.wz, is_swapped) / look.density, look.size, look.size > vec2f());
    let sides = select(size, -size, (vec2u(look.flags) & FLIPS) != vec2u());
    let place = drifted(slot, look);
    let x = place[0] * sides.x;
    let y = place[1] * sides.y;

    var point = vec2f(vec2u(vertex & 1u, vertex >> 1u));
    let repeats = (vec2u(look.flags) & REPEATS) != vec2u();
    if any(repeats) {
        // As many copies to each side of the eye as could be seen.
        let lengths = max(vec2f(dot(x, x), dot(y, y)), vec2f(1e-12));
        let under = look.anchor - vec2f(dot(place[2], x), dot(place[2], y)) / lengths;
        let seen = length(view.half_size) * mix(1.0, 4.0 * abs(dot(place[2], view.back)), view.perspective);
        point = select(point, floor(under + (point * 2.0 - 1.0) * seen * inverseSqrt(lengths)) + point, repeats);
    }
    let from_anchor = point - look.anchor;
    var corner = corner_at(place[2] + x * from_anchor.x + y * from_anchor.y, slot, look, image, region, true);
    let edges = look.slice.xy + look.slice.zw;
    let extent = select(region.zw, max(select(size, size.yx, is_swapped) * look.density, edges), edges > vec2f());
    corner.along = select(vec2f(point.x, 1.0 - point.y), vec2f(1.0 - point.y, point.x), is_swapped) * extent;
    corner.source.w |= dot(select(vec2u(), select(REPEATS, REPEATS.yx, is_swapped), repeats), vec2u(1u));
    corner.source.w |= select(0u, SLICED, any(edges > vec2f()));
    corner.slice = look.slice;
    corner.sizes = vec4f(extent, image.size);
    return corner;
}

// `Strip` in `strips.rs`.
struct Strip {
    @location(0) way: vec4f,
    @location(1) dip: f32,
    @location(2) numbers: vec3u,
    @location(3) frames: vec2u,
}

@vertex
fn tile(@builtin(vertex_index) vertex: u32, strip: Strip) -> Corner {
    let slot = strip.numbers.x;
    let column = select(vertex / 4u, 15u - vertex / 4u, (strip.numbers.z & 1u) != 0u);
    let cell = cells[strip.numbers.y + column];
    // That of an empty cell wraps round.
    let number = (cell & 0x0fffffffu) - 1u;
    let is_drawn = number < strip.frames.y && (strip.numbers.z & (2u << (column & 1u))) == 0u;
    let frame = frames[strip.frames.x + select(0u, number, is_drawn)];
    let is_swapped = (cell & 0x20000000u) != 0u;
    let size = select(frame.region.zw, frame.region.wz, is_swapped);

    // Whole texels add up exactly, so neighbours have the very same corners and leave no crack.
    let point = vec2f(vec2u(vertex & 1u, (vertex >> 1u) & 1u));
    let foot = strip.way.xy + strip.way.zw * f32(column) + vec2f(0.0, strip.dip * f32(column & 1u));
    let texel = foot + frame.offset + (point - vec2f(0.0, 1.0)) * size;
    let look = looks[slot];
    let image = images[frame.image];
    let position = drifted(slot, look) * vec3f(texel * (vec2f(1.0, -1.0) / look.density), 1.0);
    var corner = corner_at(position, slot, look, image, frame.region, is_drawn);
    let flipped = select(point, 1.0 - point, (vec2u(cell) & vec2u(0x80000000u, 0x40000000u)) != vec2u());
    corner.along = select(flipped, flipped.yx, is_swapped) * frame.region.zw;
    corner.sizes = vec4f(frame.region.zw, image.size);
    return corner;
}

// The texels that a point is between, and how far it is towards the second.
struct Taps {
    low: vec2u,
    high: vec2u,
    share: vec2f,
    layer: u32,
    level: u32,
    is_square: bool,
}

// Premultiplied, so that the colour of a clear texel makes no fringe.
fn load(pool: texture_2d_array<f32>, at: vec2u, taps: Taps) -> vec4f {
    let texel = textureLoad(pool, at, taps.layer, taps.level);
    return vec4f(texel.rgb * texel.a, texel.a);
}

fn blended(pool: texture_2d_array<f32>, taps: Taps) -> vec4f {
    if taps.is_square {
        return load(pool, taps.low, taps);
    }
    let above = mix(load(pool, taps.low, taps), load(pool, vec2u(taps.high.x, taps.low.y), taps), taps.share.x);
    let below = mix(load(pool, vec2u(taps.low.x, taps.high.y), taps), load(pool, taps.high, taps), taps.share.x);
    return mix(above, below, taps.share.y);
}

fn shade(it: Corner) -> vec4f {
    var steps = mat2x2f(dpdx(it.along), dpdy(it.along));
    // So that pixels whose middles are on the edges of texels all fall the same way.
    var nudge = (steps[0] + steps[1]) / 64.0;
    var along = it.along + nudge;
    var part = it.region;
    var coarsest = it.source.z;
    if (it.source.w & (SLICED | REPEATS.x | REPEATS.y)) != 0u {
        let extent = it.sizes.xy;
        along = select(along, along - floor(along / extent) * extent, (vec2u(it.source.w) & REPEATS) != vec2u());
        let middle = extent - it.slice.xy - it.slice.zw;
        let inner = max(it.region.zw - it.slice.xy - it.slice.zw, vec2f());
        let stretch = inner / max(middle, vec2f(1e-4));
        let is_before = along < it.slice.xy;
        let is_after = along >= it.slice.xy + middle;
        along += clamp(along - it.slice.xy, vec2f(), middle) * (stretch - 1.0);

        // Each slice is read as a frame of its own, or an edge's colour would be stretched along with the middle.
        let pace = select(stretch, vec2f(1.0), is_before | is_after);
        steps = mat2x2f(steps[0] * pace, steps[1] * pace);
        nudge *= pace;
        let start = select(it.slice.xy + select(vec2f(), inner, is_after), vec2f(), is_before);
        let end = min(select(it.slice.xy + select(inner, vec2f(), is_before), it.region.zw, is_after), it.region.zw);
        let has_texel = end - start >= vec2f(1.0);
        part = vec4f(it.region.xy + select(vec2f(), start, has_texel), select(it.region.zw, end - start, has_texel));
        coarsest = min(coarsest, coarsest_in(part.zw));
    }
    let at = it.region.xy + along;

    let step_squared = max(dot(steps[0], steps[0]), dot(steps[1], steps[1]));
    let level = min(u32(log2(max(step_squared, 1.0)) * 0.5 + 0.25), coarsest);
    let size = vec2f(max(vec2u(it.sizes.zw) >> vec2u(level), vec2u(1u)));
    let scale = size / it.sizes.zw;
    // Only texels that are wholly in its part are read, since the rest belong to another frame or slice.
    let first = min(ceil(part.xy * scale - 0.001), size - 1.0);
    let last = clamp(floor((part.xy + part.zw) * scale + 0.001) - 1.0, first, size - 1.0);
    let is_square = (it.source.w & PIXELATED) != 0u && step_squared < 1.02;
    let between = clamp(select((at - nudge) * scale - 0.5, at, is_square), first, last);
    let taps = Taps(vec2u(between), vec2u(ceil(between)), fract(between), it.source.y, level, is_square);
    var color = vec4f();
    switch it.source.x {
        case 0u: { color = blended(pool0, taps); }
        case 1u: { color = blended(pool1, taps); }
        case 2u: { color = blended(pool2, taps); }
        case 3u: { color = blended(pool3, taps); }
        case 4u: { color = blended(pool4, taps); }
        case 5u: { color = blended(pool5, taps); }
        case 6u: { color = blended(pool6, taps); }
        default: { color = blended(pool7, taps); }
    }
    return color * it.color;
}

@fragment
fn paint(it: Corner) -> @location(0) vec4f {
    return min(shade(it), vec4f(BRIGHTEST));
}

// #if oriel-tools
// A `Sample` of a survey. Being unlit, it is never too dark.
fn sighted(it: Corner, detail: f32) -> vec4f {
    return vec4f(f32(0x800001u + (it.source.w >> 8u)), it.pixel.z, detail, 1.0);
}

@fragment
fn sight(it: Corner) -> @location(0) vec4f {
    if shade(it).a < 0.1 {
        discard;
    }
    // Its normal is +Z.
    return sighted(it, f32(0xff8080u));
}

@fragment
fn reach(it: Corner) -> @location(0) vec4f {
    return sighted(it, 1.0);
}

@fragment
fn cover(it: Corner) -> @location(0) vec4f {
    if shade(it).a < 0.1 {
        discard;
    }
    return sighted(it, 2.0);
}

// The number of the line that highlights have, plus one.
override MARK = 1u;

@fragment
fn mark(it: Corner) -> @location(0) vec4f {
    if shade(it).a < 0.1 {
        discard;
    }
    return vec4f(f32(MARK), 0.0, 0.0, 0.0);
}
// #end
