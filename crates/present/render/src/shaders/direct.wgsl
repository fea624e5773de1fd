// The light that arrives at a point from suns and local lights, exposed and shadowed. A normal may be zero.

@group(0) @binding(3) var<storage> local_lights: array<LocalLight>;
@group(0) @binding(4) var<storage> clusters: array<u32>;

struct Arriving {
    toward: vec3f,
    // On a surface that faces it.
    illuminance: vec3f,
}

fn sun_light(sun: u32, position: vec3f, normal: vec3f) -> Arriving {
    var light = Arriving(view.suns[sun].toward, view.suns[sun].illuminance);
    // #if Shadows
    if lit_with(SHADOWS) {
        light.illuminance *= sun_shadow(sun, position, normal);
    }
    // #end
    return light;
}

// Where the list of a point's cell starts, and how many lights it has.
fn lights_near(pixel: vec2f, position: vec3f) -> vec2u {
    if view.point_lights == 0u {
        return vec2u();
    }
    let start = cluster_start(cluster_at(pixel, position));
    return vec2u(start, clusters[start]);
}

// The slot of one of those, counted from 0.
fn nth_light(near: vec2u, nth: u32) -> u32 {
    let listed = min(nth + 1u, view.cluster_stride - 1u);
    return clusters[near.x + listed] + nth + 1u - listed;
}

// #if SpotLight
@group(0) @binding(9) var beams: texture_2d_array<f32>;
// A profile has this many steps from its axis to the opposite side, and as many around it.
const PROFILE_STEPS = 360.0;

// The share of a spot's intensity that leaves in a unit direction.
fn beam(light: LocalLight, direction: vec3f) -> vec3f {
    let local = direction * mat3x3f(light.across, cross(light.across, light.axis), light.axis);
    let edge = saturate((local.z - light.spread.x) / max(light.spread.y - light.spread.x, 1e-5));
    var share = vec3f(edge * edge);
    if lit_with(BEAMS) && light.profile != 0u {
        let turns = atan2(vec2f(length(local.xy), local.y), local.zx + 1e-20) / vec2f(PI, 2.0 * PI);
        let texel = vec2f(turns.x, fract(turns.y)) * PROFILE_STEPS + 0.5;
        let uv = texel / vec2f(textureDimensions(beams));
        share = textureSampleLevel(beams, clamped, uv, light.profile - 1u, 0.0).rgb;
    }
    if lit_with(BEAMS) && light.cookie != 0u {
        let cosine = clamp(light.spread.x, 0.05, 0.999999);
        let place = local.xy / max(local.z, 1e-6) * (cosine * inverseSqrt(1.0 - cosine * cosine));
        let texel = textureSampleLevel(beams, clamped, place * vec2f(0.5, -0.5) + 0.5, light.cookie - 1u, 0.0);
        share *= select(vec3f(), texel.rgb, all(abs(place) <= vec2f(1.0)));
    }
    return share;
}
// #end

// What is left of a light's intensity at a point, by its range, its beam and its shadow, but not by distance.
fn undimmed(light: LocalLight, position: vec3f, normal: vec3f) -> vec3f {
    let offset = light.position - view.eye - position;
    let reach = dot(offset, offset) * light.inverse_range_squared;
    let fade = max(1.0 - reach * reach, 0.0);
    var left = light.intensity * (fade * fade * view.exposure);
    // #if SpotLight
    if light.kind == SPOT {
        left *= beam(light, -unit(offset));
    }
    // #end
    if lit_with(AREAS) && light.kind == AREA && dot(offset, light.axis) >= 0.0 {
        left = vec3f();
    }
    // #if Shadows
    if lit_with(SHADOWS) && light.shadow != 0u && greatest(left) > 0.0 {
        left *= local_shadow(light.shadow - 1u, position, normal);
    }
    // #end
    return left;
}

// An area counts as a disc that is seen along its axis.
fn local_light(slot: u32, position: vec3f, normal: vec3f) -> Arriving {
    let light = local_lights[slot];
    let offset = light.position - view.eye - position;
    let distance2 = max(dot(offset, offset), 1e-4);
    let toward = offset * inverseSqrt(distance2);
    var spread = 1.0 / distance2;
    if lit_with(AREAS) && light.kind == AREA {
        let area = 4.0 * light.spread.x * light.spread.y;
        spread = -dot(toward, light.axis) * area / (distance2 + area / PI);
    }
    return Arriving(toward, undimmed(light, position, normal) * spread);
}
