// Light that comes by way of the surroundings, exposed. What the screen shows comes first, then probes, and the
// environment gives the rest.

// Bits of LIGHTING.
const TRACED = 16u;
const BOUNCED = 17u;
const LIGHT_PROBES = 18u;
const REFLECTION_PROBES = 19u;

// A crease is taken to be of its surface's colour, and this well lit.
const CREASE = 0.85;

@group(1) @binding(0) var environment_cubes: texture_cube_array<f32>;
@group(1) @binding(1) var ambient_sampler: sampler;

// A point, and what was traced from it. All zeros is a point that nothing hides.
struct Around {
    position: vec3f,
    color: vec3f,
    // What its occlusion map leaves.
    open: f32,
    // The light of what hides its hemisphere, and the share of the environment's light that is hidden.
    bounce: vec4f,
    // The hidden directions, summed by the cosine, and their share of the hemisphere.
    hidden: vec4f,
    // The light that its reflected rays met, and the environment's that they missed for it.
    met: vec4f,
    // How far it has such rays, and the environment's light along them. Both lights are shares of the prefiltered.
    rays: vec2f,
}

// #if AmbientOcclusion ScreenSpaceBounce ScreenSpaceReflections pipeline
// Its layers are a distance, a count of frames and `rays`; then `bounce`, `hidden` and `met`.
@group(1) @binding(3) var traced: texture_2d_array<f32>;

// Adds those of the four nearest texels that show this surface. A blended one is seldom in any.
fn with_traced(given: Around, normal: vec3f, pixel: vec2f) -> Around {
    let size = vec2f(textureDimensions(traced));
    let ratio = ceil(view.size / size - 1e-4);
    let scale = max(ratio.x, ratio.y);
    let place = (pixel - 0.5) / scale;
    let ahead = -dot(given.position, view.back);
    let slope = scale * pixel_width(given.position) / max(dot(normal, toward_eye(given.position)), 0.1);
    let tolerance = 3.0 * slope + abs(ahead) * 0.003;
    var sums = mat4x4f();
    var total = 1e-6;
    for (var tap = 0u; tap < 4u; tap++) {
        let texel = floor(place) + vec2f(vec2u(tap & 1u, tap >> 1u));
        let at = vec2u(clamp(texel, vec2f(), size - 1.0));
        let guide = textureLoad(traced, at, 0, 0);
        let near = 1.0 - abs(texel - place);
        let weight = (near.x * near.y + 1e-3) * saturate(1.0 - abs(guide.x - ahead) / tolerance);
        if weight > 0.0 {
            let met = textureLoad(traced, at, 3, 0);
            sums += mat4x4f(guide, textureLoad(traced, at, 1, 0), textureLoad(traced, at, 2, 0), met) * weight;
            total += weight;
        }
    }
    sums *= 1.0 / total;
    return Around(given.position, given.color, given.open, sums[1], sums[2], sums[3], sums[0].zw);
}

// How much of a lobe about `direction` is in the cone about `axis` that leaves this share of a hemisphere open.
fn in_cone(direction: vec3f, roughness: f32, axis: vec3f, open: f32) -> f32 {
    let angles = acos(clamp(vec2f(sqrt(1.0 - saturate(open)), dot(direction, axis)), vec2f(-1.0), vec2f(1.0)));
    return smoothstep(-1.0, 1.0, (angles.x - angles.y) / (0.25 + 1.5 * roughness));
}
// #end

// #if LightProbe
struct LightProbe {
    // In the world.
    centre: vec3f,
    // The list ends with one of 0.
    radius: f32,
    terms: array<vec3f, 9>,
}

@group(1) @binding(5) var<storage> light_probes: array<LightProbe>;

// Irradiance over pi, times the share that they account for, and then that share.
fn from_light_probes(position: vec3f, n: vec3f) -> vec4f {
    var factors = array(1.0, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.x * n.x - n.y * n.y, 3.0 * n.z * n.z - 1.0);
    var sum = vec4f();
    for (var nth = 0u; light_probes[nth].radius > 0.0; nth++) {
        let outward = distance(light_probes[nth].centre - view.eye, position) / light_probes[nth].radius;
        if outward < 1.0 {
            var light = vec3f();
            for (var term = 0u; term < 9u; term++) {
                light += light_probes[nth].terms[term] * factors[term];
            }
            sum += vec4f(max(light, vec3f()) * (view.exposure / PI), 1.0) * (1.0 - smoothstep(0.5, 1.0, outward));
        }
    }
    return sum / max(sum.w, 1.0);
}
// #end

// #if ReflectionProbe
struct ReflectionProbe {
    // From the world's axes to its box's.
    turn: mat3x3f,
    centre: vec3f,
    // One over the exposure that it was drawn with. The list ends with one of 0.
    gain: f32,
    half_size: vec3f,
    // One over the distance in which it fades.
    sharpness: f32,
    pair: u32,
    is_projected: u32,
}

@group(1) @binding(2) var probe_cubes: texture_cube_array<f32>;
@group(1) @binding(6) var<storage> reflection_probes: array<ReflectionProbe>;

// Their light, times the share that they account for, and then that share. Smaller boxes come first, and win.
fn from_reflection_probes(position: vec3f, direction: vec3f, roughness: f32) -> vec4f {
    var sum = vec4f();
    for (var nth = 0u; reflection_probes[nth].gain > 0.0 && sum.w < 0.999; nth++) {
        let probe = reflection_probes[nth];
        let offset = position - (probe.centre - view.eye);
        let local = probe.turn * offset;
        let inside = saturate(1.0 - length(max(abs(local) - probe.half_size, vec3f())) * probe.sharpness);
        if inside > 0.0 {
            let ray = probe.turn * direction;
            let to_walls = (probe.half_size - local * sign(ray)) / max(abs(ray), vec3f(1e-6));
            let wall = offset + direction * max(min(to_walls.x, min(to_walls.y, to_walls.z)), 1e-3);
            // A wide lobe meets no one point of a wall.
            let read = mix(direction, unit(wall), f32(probe.is_projected) * (1.0 - roughness * roughness));
            let light = prefiltered(probe_cubes, ambient_sampler, probe.pair, read, roughness);
            sum += vec4f(light * (probe.gain * view.exposure), 1.0) * (inside * (1.0 - sum.w));
        }
    }
    return sum;
}
// #end

fn from_probes(position: vec3f, direction: vec3f, roughness: f32) -> vec4f {
    // #if ReflectionProbe
    if lit_with(REFLECTION_PROBES) {
        return from_reflection_probes(position, direction, roughness);
    }
    // #end
    return vec4f();
}

// Whether any light comes this way at all.
fn has_surroundings() -> bool {
    return view.ambient_scale != 0.0 || lit_with(TRACED) || lit_with(LIGHT_PROBES) || lit_with(REFLECTION_PROBES);
}

fn from_environment(direction: vec3f, roughness: f32) -> vec3f {
    return prefiltered(environment_cubes, ambient_sampler, 0u, ambient_direction(direction), roughness) * view.ambient_scale;
}

fn environment_on(normal: vec3f) -> vec3f {
    return irradiance(environment_cubes, ambient_sampler, 0u, ambient_direction(normal)) * view.ambient_scale;
}

// The environment's own shadows hold all that an occlusion map does.
fn around_at(surface: MetalRough, pixel: vec2f) -> Around {
    let open = select(surface.occlusion, 1.0, lit_with(SKY_SHADOWS));
    let at = Around(surface.position, surface.color, open, vec4f(), vec4f(), vec4f(), vec2f());
    // #if AmbientOcclusion ScreenSpaceBounce ScreenSpaceReflections pipeline
    if lit_with(TRACED) {
        return with_traced(at, surface.normal, pixel);
    }
    // #end
    return at;
}

// The mean of the directions that are open. With none hidden, it is the normal.
fn bent_normal(at: Around, normal: vec3f) -> vec3f {
    return unit(normal * 0.7 - at.hidden.xyz);
}

fn ambient_along(position: vec3f, direction: vec3f, roughness: f32) -> vec3f {
    let near = from_probes(position, unit(direction), roughness);
    return near.rgb + from_environment(direction, roughness) * (1.0 - near.w);
}

// Irradiance over pi. `sky` is the share of the environment that its shadows leave.
fn ambient_diffuse(at: Around, normal: vec3f, color: vec3f, sky: vec3f) -> vec3f {
    let bent = bent_normal(at, normal);
    var near = from_probes(at.position, bent, 1.0);
    // #if LightProbe
    if lit_with(LIGHT_PROBES) {
        let known = from_light_probes(at.position, bent);
        near = known + near * (1.0 - known.w);
    }
    // #end
    var far = environment_on(normal);
    if lit_with(TRACED) {
        // How much is hidden was measured. The bent normal says what colour is left.
        let left = environment_on(bent) + 1e-6;
        far = left * (dot(far, LUMA) / dot(left, LUMA));
    }
    // The screen and shadow maps both miss things, and neither adds any.
    let seen = min(sky, vec3f(1.0 - at.bounce.w));
    let once = near.rgb * (1.0 - at.hidden.w) + far * seen * (1.0 - near.w);
    // Light goes on bouncing off what hides the point, unless that was traced too: a geometric series.
    let hiding = mix(1.0 - dot(seen, LUMA), at.hidden.w, near.w);
    let untraced = select(hiding, saturate(hiding - max(at.bounce.w, at.hidden.w)), lit_with(BOUNCED));
    return (once + at.bounce.rgb) / (1.0 - CREASE * saturate(color) * untraced) * min(at.open / (1.0 - at.hidden.w + 1e-6), 1.0);
}

// The mean light over a specular lobe. `has_rays` says that it is the one that reflections were traced for.
fn ambient_specular(at: Around, normal: vec3f, to_eye: vec3f, roughness: f32, has_rays: bool, sky: vec3f) -> vec3f {
    // A rough lobe leans from the mirror direction towards the normal.
    let direction = unit(mix(reflect(-to_eye, normal), normal, roughness * roughness * roughness * roughness));
    let near = from_probes(at.position, direction, roughness);
    let far = from_environment(direction, roughness) * (1.0 - near.w);
    // What a map leaves of a narrow lobe depends on how it is seen (Lagarde and de Rousiers, 2014).
    var open = saturate(pow(saturate(dot(normal, to_eye)) + at.open + 1e-6, exp2(-16.0 * roughness - 1.0)) - 1.0 + at.open);
    // Shadow maps are few and blur what a mirror sees sharply.
    let shadowed = mix(smoothstep(vec3f(0.05), vec3f(0.6), sky), sky, smoothstep(0.1, 0.4, roughness));
    var met = vec3f();
    var shape = 1.0;
    // #if AmbientOcclusion ScreenSpaceBounce ScreenSpaceReflections pipeline
    if lit_with(TRACED) {
        let cone = in_cone(direction, roughness, bent_normal(at, normal), 1.0 - at.hidden.w);
        let narrow = saturate((cone + 1e-4) / (in_cone(direction, roughness, normal, 1.0) + 1e-4));
        let swept = mix(narrow, 1.0 - at.bounce.w, roughness * roughness);
        let rays = at.rays * f32(has_rays);
        let guessed = at.bounce.rgb / max(at.hidden.w, 0.05) * (1.0 - swept);
        met = at.met.rgb * f32(has_rays) + guessed * (1.0 - rays.x);
        open = mix(min(open, swept), saturate(1.0 - at.met.w / max(rays.y, 1e-4)), rays.x);
        // Rays follow the true lobe, which the prefilter takes to be round.
        shape = rays.y + 1.0 - rays.x;
    }
    // #end
    // What only shadow maps found is taken to be like this surface, and half as well lit.
    let left = min(shadowed, vec3f(open));
    var unseen = vec3f();
    if lit_with(SKY_SHADOWS) {
        unseen = (open - left) * environment_on(normal) * at.color * (0.5 * (1.0 - near.w));
    }
    return near.rgb * open + far * left * shape + met + unseen;
}
