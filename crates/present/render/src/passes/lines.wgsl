// Two points and a colour.
@group(0) @binding(1) var<storage> lines: array<array<f32, 10>>;
@group(0) @binding(2) var depths: texture_2d<f32>;

// How much of a line shows through a surface.
const HIDDEN = 0.25;

struct Stroke {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    // Pixels from the line's middle.
    @location(1) across: f32,
}

// Pixels from a line's middle to where it has faded out.
fn reach() -> f32 {
    return max(view.size.y / 900.0, 0.75) + 0.5;
}

// The part of a line on which a distance, given for each end, is not negative.
fn cut(shares: vec2f, first: f32, last: f32) -> vec2f {
    let crossing = first / (first - last);
    if first < 0.0 {
        return vec2f(select(max(shares.x, crossing), 2.0, last < 0.0), shares.y);
    }
    return vec2f(shares.x, select(shares.y, min(shares.y, crossing), last < 0.0));
}

// Each line is two triangles.
@vertex
fn widen(@builtin(vertex_index) vertex: u32) -> Stroke {
    let row = lines[vertex / 6u];
    let a = view.clip_from_eye * vec4f(vec3f(row[0], row[1], row[2]) - view.eye, 1.0);
    let b = view.clip_from_eye * vec4f(vec3f(row[3], row[4], row[5]) - view.eye, 1.0);
    // Behind the eye, a point has no pixel.
    let shares = cut(vec2f(0.0, 1.0), a.w - a.z, b.w - b.z);
    if row[9] <= 0.0 || shares.x > shares.y {
        return Stroke();
    }
    let first = mix(a, b, shares.x);
    let last = mix(a, b, shares.y);
    let way = (last.xy / last.w - first.xy / first.w) * view.size;
    let along = select(vec2f(1.0, 0.0), normalize(way), dot(way, way) > 1e-6);

    let corner = 1u << (vertex % 6u);
    let is_last = (corner & 0x32u) != 0u;
    let across = select(-reach(), reach(), (corner & 0x2cu) != 0u);
    let end = select(first, last, is_last);
    // Without the frame's jitter, since lines are drawn after that has been averaged away.
    let nudge = vec2f(-along.y, along.x) * across + along * select(-0.5, 0.5, is_last) - view.jitter * vec2f(1.0, -1.0);
    let place = vec4f(end.xy / end.w + nudge * 2.0 / view.size, min(end.z / end.w, 1.0), 1.0);
    return Stroke(place, vec4f(encode(vec3f(row[6], row[7], row[8])), row[9]), across);
}

@fragment
fn stroke(it: Stroke) -> @location(0) vec4f {
    // By the farthest surface nearby, so that a line which lies on one is not hidden by it.
    var farthest = 1.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = (vec2f(vec2u(corner % 2u, corner / 2u)) * 2.0 - 1.0) * ceil(reach());
        let pixel = clamp(it.pixel.xy + offset, vec2f(), view.size - 0.5);
        farthest = min(farthest, textureLoad(depths, vec2u(pixel), 0).x);
    }
    let behind = distance_at(it.pixel.z) - distance_at(farthest);
    let shown = select(1.0, HIDDEN, behind > 0.01 + 0.002 * abs(distance_at(farthest)));
    let alpha = it.color.a * shown * saturate(reach() - abs(it.across));
    return vec4f(it.color.rgb * alpha, alpha);
}
