// A glyph is filled straight from its curves, by counting how they cross rays through each pixel.

// #if Lettering
// The most ems by which a quad grows to hold its soft edge.
const MOST_GROWTH = 2.0;

// From ems to eye space.
fn page_of(mark: Mark) -> mat3x3f {
    let model = eye_from_model(mark.transform);
    var across = model[0];
    var up = model[1];
    if (mark.style & PIXELS) != 0u {
        let size = pixel_size(-dot(model[3], view.back));
        across = view.right * size;
        up = view.up * size;
    } else if (mark.style & FACES) != 0u {
        across = view.right * length(across);
        up = view.up * length(up);
    } else if (mark.style & UPRIGHT) != 0u {
        across = normalize(view.right * vec3f(1.0, 0.0, 1.0) + vec3f(1e-6, 0.0, 0.0)) * length(across);
        up = vec3f(0.0, length(up), 0.0);
    }
    return mat3x3f(across * mark.size, up * mark.size, model[3]);
}

// The pixels that a point moves by, as it takes a step in clip space.
fn pixels_along(clip: vec4f, step: vec4f) -> vec2f {
    return (step.xy * clip.w - clip.xy * step.w) / max(clip.w * clip.w, 1e-12) * view.size * 0.5;
}

fn glyph_corner(piece: Piece, mark: Mark, is_far: vec2<bool>) -> Corner {
    let page = page_of(mark);
    let rim = select(0.0, mark.rim, piece.kind == RIM);
    let tight = select(piece.place.xy - rim, piece.place.zw + rim, is_far);
    let clip = steady_clip(vec4f(page * vec3f(piece.value.xy + tight, 1.0), 1.0));
    let across = pixels_along(clip, steady_clip(vec4f(page[0], 0.0)));
    let up = pixels_along(clip, steady_clip(vec4f(page[1], 0.0)));
    let area = max(abs(across.x * up.y - across.y * up.x), 1e-12);
    let growth = min(vec2f(length(up), length(across)) / area, vec2f(MOST_GROWTH));
    let ems = tight + select(-growth, growth, is_far);
    let position = page * vec3f(piece.value.xy + ems, 1.0);

    var out = Corner();
    out.pixel = steady_clip(vec4f(position, 1.0));
    out.along = vec3f(ems, -dot(position, view.back));
    out.facts = vec4u(piece.kind, mark.style | (piece.slot << 8u), piece.span);
    out.color = select(mark.color, mark.rim_color, piece.kind == RIM);
    out.sizes.x = rim;
    return out;
}

// For a curve in pixels from a pixel's middle, and the ray along X at this height: how much of the pixel is before
// their crossing, signed by the curve's way, and then how near to the middle that crossing is.
fn crossing(a: vec2f, b: vec2f, c: vec2f, height: f32) -> vec2f {
    if (a.y > height) == (c.y > height) {
        return vec2f();
    }
    let start = a.y - height;
    let slope = b.y - a.y;
    let root = sqrt(max(slope * slope - (c.y - b.y - slope) * start, 0.0));
    let t = saturate(abs(start) / max(abs(slope) + root, 1e-20));
    let x = mix(mix(a.x, b.x, t), mix(b.x, c.x, t), t);
    return vec2f(select(-1.0, 1.0, c.y > height) * saturate(x + 0.5), saturate(1.0 - 2.0 * abs(x)));
}

// The point of a curve that is nearest to the origin. Curves are gentle, so two steps from the chord's are enough.
fn nearest_on(a: vec2f, b: vec2f, c: vec2f) -> vec2f {
    var t = saturate(dot(a, a - c) / max(dot(a - c, a - c), 1e-20));
    for (var step = 0; step < 2; step++) {
        let way = 2.0 * mix(b - a, c - b, t);
        t = saturate(t - dot(mix(mix(a, b, t), mix(b, c, t), t), way) / max(dot(way, way), 1e-20));
    }
    return mix(mix(a, b, t), mix(b, c, t), t);
}

fn glyph_ink(it: Corner, across: vec3f, down: vec3f) -> Ink {
    let scale = inverseSqrt(max(across.xy * across.xy + down.xy * down.xy, vec2f(1e-20)));
    // Two rays along each axis, as `crossing` gives them.
    var level = vec4f();
    var plumb = vec4f();
    var nearest = vec2f(1e3);
    for (var at = it.facts.z; at < it.facts.z + it.facts.w; at++) {
        let a = curves[at][0] - it.along.xy;
        let b = curves[at][1] - it.along.xy;
        let c = curves[at][2] - it.along.xy;
        if it.facts.x == RIM {
            let point = nearest_on(a, b, c);
            nearest = select(nearest, point, dot(point, point) < dot(nearest, nearest));
        }
        let p = a * scale;
        let q = b * scale;
        let r = c * scale;
        level += vec4f(crossing(p, q, r, -0.25), crossing(p, q, r, 0.25));
        plumb += vec4f(crossing(p.yx, q.yx, r.yx, -0.25), crossing(p.yx, q.yx, r.yx, 0.25));
    }
    // A ray knows best of the edges that it crosses within the pixel.
    let covered = saturate(abs(vec4f(level.xz, plumb.xz)));
    let weights = vec2f(level.y + level.w, plumb.y + plumb.w) + 1e-3;
    var cover = dot(vec2f(covered.x + covered.y, covered.z + covered.w), weights) * 0.5 / (weights.x + weights.y);
    if it.facts.x == RIM {
        let distance = max(length(nearest), 1e-9);
        let pixel = length(vec2f(dot(nearest, across.xy), dot(nearest, down.xy))) / distance;
        // A rim that is thinner than a pixel is no darker than it would be.
        let reach = it.sizes.x / max(pixel, 1e-9);
        cover = max(cover, min(saturate(reach - distance / max(pixel, 1e-9) + 0.5), cover + 2.0 * reach));
    }
    return Ink(vec4f(it.color.rgb, it.color.a * cover), it.along.z, abs(across.z) + abs(down.z));
}
// #end
