// A segment is shaped in pixels, by its distance from each. Two that meet part along the line that halves their corner,
// so no pixel is blended twice. A point is a segment of no length.

// A miter is cut off where the cosine of half its turn is less.
const SHARPEST = 0.25;
// Pixels by which a parting line is moved, off the middles that it would run through.
const ASIDE = 0.003;
const FAR = 1e9;

fn clip_of(at: u32, mark: Mark) -> vec4f {
    return steady_clip(vec4f(eye_from_model(mark.transform) * vec4f(pieces[at].place.xyz, 1.0), 1.0));
}

fn is_before_eye(clip: vec4f) -> bool {
    return clip.z <= clip.w;
}

// How much of the way from one point to another lies behind the near plane, if the other does not.
fn hidden_share(one: vec4f, other: vec4f) -> f32 {
    return select((one.z - one.w) / ((one.z - one.w) - (other.z - other.w)), 0.0, is_before_eye(one));
}

// The pixels from an end to the next point of its line.
fn onward_from(end: vec4f, next: vec4f) -> vec2f {
    return pixel_of_clip(mix(next, end, hidden_share(next, end))).xy - pixel_of_clip(end).xy;
}

fn way_of(ends: vec4f) -> vec2f {
    let way = ends.zw - ends.xy;
    return select(vec2f(1.0, 0.0), normalize(way), dot(way, way) > 1e-8);
}

// The radii by which a segment may reach past an end.
fn overhang(out: vec2f, onward: vec2f, style: u32) -> f32 {
    let half_turn = length(out + onward / max(length(onward), 1e-9)) * 0.5;
    return select(1.0, 1.0 / max(half_turn, SHARPEST), (style & MITER_JOIN) != 0u);
}

fn stroke_corner(at: u32, mark: Mark, is_far: vec2<bool>) -> Corner {
    let piece = pieces[at];
    let to = at + u32(piece.kind == SEGMENT);
    let a = clip_of(at, mark);
    let b = clip_of(to, mark);
    if !is_before_eye(a) && !is_before_eye(b) {
        return Corner();
    }
    let cuts = vec2f(hidden_share(a, b), hidden_share(b, a));
    let first = mix(a, b, cuts.x);
    let last = mix(b, a, cuts.y);

    var out = Corner();
    out.facts = vec4u(piece.kind, mark.style | (piece.slot << 8u), piece.span);
    out.color = mark.color * mix(piece.value, pieces[to].value, cuts.x);
    out.last_color = mark.color * mix(pieces[to].value, piece.value, cuts.y);
    out.ends = vec4f(pixel_of_clip(first).xy, pixel_of_clip(last).xy);
    if piece.span.x != 0u && is_before_eye(a) {
        out.onward = vec4f(onward_from(a, clip_of(at - 1u, mark)), 0.0, 0.0);
    }
    if piece.span.y != 0u && is_before_eye(b) {
        out.onward = vec4f(out.onward.xy, onward_from(b, clip_of(to + 1u, mark)));
    }
    let metres = vec2f(pixel_size(first.w), pixel_size(last.w));
    let radii = mark.size * 0.5 / select(metres, vec2f(1.0), (mark.style & PIXELS) != 0u);
    out.sizes = vec4f(radii, first.z / first.w, last.z / last.w);

    let way = way_of(out.ends);
    let outward = select(-way, way, is_far.x);
    let reach = max(max(radii.x, radii.y), 0.5) + 1.0;
    let past = overhang(outward, select(out.onward.xy, out.onward.zw, is_far.x), mark.style);
    let side = vec2f(-way.y, way.x) * select(-1.0, 1.0, is_far.y);
    let pixel = select(out.ends.xy, out.ends.zw, is_far.x) + (outward * past + side) * reach;
    out.pixel = vec4f((pixel / view.size - 0.5) * vec2f(2.0, -2.0), 0.5, 1.0);
    return out;
}

// How far outside an end's cap or join a point is. `point` is from that end, and `out` leads away from the segment.
fn outside_end(point: vec2f, out: vec2f, onward: vec2f, radius: f32, style: u32, aside: f32) -> f32 {
    let past = dot(point, out);
    let arc = select(-FAR, length(point) - radius, past > 0.0);
    let span = length(onward);
    if span < 1e-4 {
        return select(past - select(0.0, radius, (style & SQUARE_CAP) != 0u), arc, (style & ROUND_CAP) != 0u);
    }
    let next = onward / span;
    // The next segment has it, unless that is too short to reach it.
    if dot(point, out + next) > aside && (past > 0.0 || dot(point, next) <= span) {
        return FAR;
    }
    let half_turn = length(out + next) * 0.5;
    if (style & ROUND_JOIN) != 0u {
        return arc;
    } else if past <= 0.0 || half_turn > 0.999 || ((style & MITER_JOIN) != 0u && half_turn >= SHARPEST) {
        return -FAR;
    }
    return dot(point, normalize(out - next)) - radius * half_turn;
}

fn stroke_ink(it: Corner, surface_slope: f32) -> Ink {
    let way = way_of(it.ends);
    let point = it.pixel.xy - it.ends.xy;
    let share = saturate(dot(point, way) / max(dot(it.ends.zw - it.ends.xy, way), 1e-6));
    let wanted = mix(it.sizes.x, it.sizes.y, share);
    // What is thinner than a pixel is as wide as one, and fainter.
    let radius = max(wanted, 0.5);
    let faintness = select(wanted / radius * wanted / radius, wanted / radius, it.facts.x == SEGMENT);
    let outside = max(
        abs(point.x * way.y - point.y * way.x) - radius,
        max(
            outside_end(point, -way, it.onward.xy, radius, it.facts.y, -ASIDE),
            outside_end(it.pixel.xy - it.ends.zw, way, it.onward.zw, radius, it.facts.y, ASIDE),
        ),
    );
    let color = mix(it.color, it.last_color, share);
    let distance = distance_at(mix(it.sizes.z, it.sizes.w, share));
    // It is as near as the front of a tube would be, and one that lies on a slope is not cut by that.
    let thickness = (radius + 1.0) * pixel_size(distance);
    let sunk = min(surface_slope * (radius + 1.0), 8.0 * thickness);
    return Ink(vec4f(color.rgb, color.a * faintness * saturate(0.5 - outside)), distance - thickness, sunk);
}
