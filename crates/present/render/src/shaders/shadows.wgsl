// How much of each light reaches a point. A normal may be zero, for a point in the air.

// The share of the environment's light that reaches each lobe.
struct SkyShare {
    matte: vec3f,
    glossy: vec3f,
    coat: vec3f,
}

// #if Shadows
struct ShadowMaps {
    // Each sun's first map plus one, or 0.
    suns: array<vec4u, 2>,
    // The environment's first.
    sky: u32,
    // Whether any caster moves.
    has_moving: u32,
    maps: array<ShadowMap, 256>,
}

@group(0) @binding(10) var shadow_atlas: texture_depth_2d_array;
@group(0) @binding(11) var shadow_test: sampler_comparison;
@group(0) @binding(12) var<uniform> shadow: ShadowMaps;
// The map that a caster is being drawn into.
@group(0) @binding(13) var<uniform> cast_into: ShadowMap;

// The outer part of a cascade, over which it gives way to the next.
const CASCADE_FADE = 0.08;
// Shadows have faded out at this many times their distance.
const FADED_AT = 1.2;
const GOLDEN_ANGLE = 2.3999632;

// A caster leaves open this share of its texels, in a pattern of four that the filter evens out. The environment's many
// maps each round the share differently, so that their mean is exact.
fn let_through(share: f32, texel: vec2f) {
    let at = vec2u(texel) & vec2u(1u);
    let rounding = select(0.5, fract(cast_into.back.x * 97.0), cast_into.spread > 0.0);
    if f32(2u * (at.x ^ at.y) + at.y) + rounding < 4.0 * share {
        discard;
    }
}

// Where a point is tested. It is lifted off its surface until no texel within `radius` can be of that surface and nearer.
fn shadow_place(map: ShadowMap, position: vec3f, normal: vec3f, radius: f32) -> vec4f {
    let offset = position + (view.eye - map.origin);
    let toward = select(map.back, -unit(offset), map.near > 0.0);
    let texel = map.texel * map.bias * select(1.0, max(-dot(offset, map.back), 0.0), map.near > 0.0);
    let lift = normal * (sign(dot(normal, toward)) * (radius + 1.5) * length(cross(normal, map.back))) + toward * 0.5;
    let clip = shadow_clip(map, offset + lift * texel);
    return vec4f(clip.xyz / max(clip.w, 1e-20), clip.w);
}

// In texels from the middle of the map's first.
fn shadow_texel(map: ShadowMap, place: vec3f) -> vec2f {
    return (place.xy * vec2f(0.5, -0.5) + 0.5) * map.side - 0.5;
}

// Tests the four texels from `first`. The two layers are joined here, so a filter cannot show which a caster is in.
fn shadow_quad(map: ShadowMap, first: vec2f, depth: f32) -> vec4f {
    let uv = (map.corner + clamp(first, vec2f(), vec2f(map.side - 2.0)) + 1.0) / vec2f(textureDimensions(shadow_atlas));
    var open = textureGatherCompare(shadow_atlas, shadow_test, uv, map.layer, depth);
    if shadow.has_moving != 0u {
        open *= textureGatherCompare(shadow_atlas, shadow_test, uv, map.layer + 1u, depth);
    }
    return open.wzxy;
}

fn shadow_tap(map: ShadowMap, place: vec3f, shift: vec2f) -> f32 {
    let texel = shadow_texel(map, place) + shift;
    let open = shadow_quad(map, floor(texel), place.z);
    let rows = mix(open.xz, open.yw, fract(texel.x));
    return mix(rows.x, rows.y, fract(texel.y));
}

// Weighs every texel in a disc, so it needs no noise. The air makes do with one tap.
fn filtered_shadow(map: ShadowMap, place: vec3f, normal: vec3f) -> f32 {
    if dot(normal, normal) == 0.0 {
        return shadow_tap(map, place, vec2f());
    }
    let texel = shadow_texel(map, place);
    let radius = map.softness + 1.0;
    let first = floor(texel - radius) + 1.0;
    var sum = vec2f();
    for (var row = 0.0; row < radius; row += 1.0) {
        for (var column = 0.0; column < radius; column += 1.0) {
            let quad = first + 2.0 * vec2f(column, row);
            let x = quad.x - texel.x + vec4f(0.0, 1.0, 0.0, 1.0);
            let y = quad.y - texel.y + vec4f(0.0, 0.0, 1.0, 1.0);
            let near = max(radius * radius - x * x - y * y, vec4f());
            sum += vec2f(dot(near * near, shadow_quad(map, quad, place.z)), dot(near, near));
        }
    }
    return sum.x / sum.y;
}

// Finds what is too small or too close for a map, by marching through the picture's own depth.
fn contact_shadow(first: u32, position: vec3f, normal: vec3f, toward: vec3f) -> f32 {
    let reach = shadow.maps[first].contact;
    if !lit_with(CONTACT_SHADOWS) || reach <= 0.0 || dot(normal, toward) <= 0.0 {
        return 1.0;
    }
    let start = position + normal * (1.5 * pixel_width(position));
    for (var part = 1.0 / 16.0; part <= 1.0; part += 1.0 / 16.0) {
        let point = start + toward * (reach * part);
        let place = picture_place(point);
        if any(place != saturate(place)) {
            break;
        }
        let texel = textureLoad(screen_copy, vec2u(min(place * view.size, view.size - 1.0)), 0);
        let gap = -dot(point, view.back) - bitcast<f32>(pack4x8unorm(texel));
        // What is in front is taken to be half as thick as the ray is long.
        if gap > pixel_width(point) && gap < 0.5 * reach {
            return smoothstep(0.7, 1.05, part);
        }
    }
    return 1.0;
}

// Cascades are listed from the finest, and a point takes the first that it is in. So any view can read any other's.
fn sun_shadow(sun: u32, position: vec3f, normal: vec3f) -> f32 {
    let first = shadow.suns[sun / 4u][sun % 4u];
    if first == 0u {
        return 1.0;
    }
    let ahead = -dot(position, view.back) - view.near;
    var left = saturate((FADED_AT - ahead / shadow.maps[first - 1u].distance) / (FADED_AT - 1.0));
    var open = 1.0 - left;
    for (var nth = 0u; nth < shadow.maps[first - 1u].count && left > 0.0; nth++) {
        let at = first - 1u + nth;
        let offset = position + (view.eye - shadow.maps[at].origin);
        if max(abs(dot(offset, shadow.maps[at].right)), abs(dot(offset, shadow.maps[at].up))) >= 1.0 {
            continue;
        }
        let map = shadow.maps[at];
        let place = shadow_place(map, position, normal, map.softness).xyz;
        let outward = max(max(abs(place.x), abs(place.y)), 1.0 - place.z * CASTER_REACHES);
        let share = left * saturate((1.0 - outward) / CASCADE_FADE);
        if share > 0.0 {
            open += share * filtered_shadow(map, place, normal);
            left -= share;
        }
    }
    return (open + left) * contact_shadow(first - 1u, position, normal, view.suns[sun].toward);
}

// A light has one map, or the six faces of a cube.
fn local_shadow(first: u32, position: vec3f, normal: vec3f) -> f32 {
    let offset = position + (view.eye - shadow.maps[first].origin);
    let size = abs(offset);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    let map = shadow.maps[first + select(0u, axis * 2u + u32(offset[axis] < 0.0), shadow.maps[first].count > 1u)];
    let place = shadow_place(map, position, normal, map.softness);
    if place.w <= map.near {
        return 1.0;
    }
    return filtered_shadow(map, place.xyz, normal) * contact_shadow(first, position, normal, -unit(offset));
}

// A lobe's weight for one part of the environment, which is as wide as both of them.
fn sky_weight(lobes: Lobes, toward: vec3f, spread: f32) -> f32 {
    let alpha2 = min(lobes.alpha2 + spread / (8.0 * PI), 1.0);
    let nh = dot(lobes.normal, unit(lobes.to_eye + toward));
    let d = mix(1.0, alpha2, min(nh * nh, 1.0));
    let nl = max(dot(lobes.normal, toward), 0.0);
    return alpha2 * nl / (d * d * mix(2.0 * nl * lobes.nv, nl + lobes.nv, sqrt(alpha2)));
}

// The environment's parts are too few to light with, but the ratio of their light with and without shadows is smooth.
fn sky_shadow(position: vec3f, pixel: vec2f, base: Lobes, coat: Lobes, is_coated: bool) -> SkyShare {
    // It changes from frame to frame only where frames are blended.
    let grain = fract(52.982919 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))) + view.jitter.x * 5.0);
    var whole = mat3x3f(vec3f(1e-12), vec3f(1e-12), vec3f(1e-12));
    var open = whole;
    for (var nth = 0u; nth < shadow.maps[shadow.sky].count; nth++) {
        let map = shadow.maps[shadow.sky + nth];
        let nl = dot(base.normal, map.back);
        if nl <= 0.0 {
            continue;
        }
        let turn = 2.0 * PI * grain + GOLDEN_ANGLE * f32(nth);
        let radius = map.softness * sqrt(fract(grain * 7.0 + 0.7548777 * f32(nth)));
        let place = shadow_place(map, position, base.normal, radius).xyz;
        let is_inside = max(abs(place.x), abs(place.y)) < 1.0 && place.z > 0.0;
        let seen = select(1.0, shadow_tap(map, place, vec2f(cos(turn), sin(turn)) * radius), is_inside);
        let on_coat = select(0.0, sky_weight(coat, map.back, map.spread), is_coated);
        let light = mat3x3f(map.power * nl, map.power * sky_weight(base, map.back, map.spread), map.power * on_coat);
        whole += light;
        open += light * seen;
    }
    return SkyShare(open[0] / whole[0], open[1] / whole[1], open[2] / whole[2]);
}
// #end
