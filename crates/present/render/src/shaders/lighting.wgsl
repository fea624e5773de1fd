// The light that a metal-rough surface reflects, exposed.
//
// The specular lobe is GGX with height-correlated masking, scaled to put back what further bounces between its
// facets carry. The diffuse lobe gets what the specular one leaves, so a white surface loses and gains nothing.

const PI = 3.14159265;
const DIELECTRIC_F0 = 0.04;
// Any smoother, and a point of light would have a highlight too small to sample.
const LEAST_ROUGHNESS = 0.045;
const LOBE_TEXELS = 32.0;

@group(0) @binding(3) var<storage> point_lights: array<PointLight>;
@group(0) @binding(4) var<storage> clusters: array<u32>;
@group(0) @binding(5) var specular_cube: texture_cube<f32>;
@group(0) @binding(6) var irradiance_cube: texture_cube<f32>;
@group(0) @binding(7) var lobe_table: texture_2d<f32>;
@group(0) @binding(8) var smoothly: sampler;

struct MetalRough {
    position: vec3f,
    normal: vec3f,
    color: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
}

// What is the same for every light.
struct Lobes {
    normal: vec3f,
    to_eye: vec3f,
    nv: f32,
    alpha2: f32,
    // The view's share of the masking term.
    masking: f32,
    diffuse: vec3f,
    // Specular reflectance straight on and at a grazing angle, with every bounce.
    facing: vec3f,
    grazing: vec3f,
}

// Pi times the luminance for each lux from a unit direction.
fn response(lobes: Lobes, to_light: vec3f) -> vec3f {
    let nl = max(dot(lobes.normal, to_light), 0.0);
    let sum = lobes.to_eye + to_light;
    let length2 = max(dot(sum, sum), 1e-8);
    let along = dot(lobes.normal, sum);
    let d = min(along * along / length2, 1.0) * (lobes.alpha2 - 1.0) + 1.0;
    let masking = nl * lobes.masking + lobes.nv * sqrt(nl * nl * (1.0 - lobes.alpha2) + lobes.alpha2);
    let specular = 0.5 * lobes.alpha2 / (d * d * masking);
    let edge = 1.0 - 0.5 * sqrt(length2);
    let fresnel = edge * edge * edge * edge * edge;
    return (lobes.diffuse + mix(lobes.facing, lobes.grazing, fresnel) * specular) * nl;
}

fn from_point_lights(lobes: Lobes, position: vec3f, pixel: vec2f) -> vec3f {
    let start = cluster_start(cluster_at(pixel, position));
    let count = clusters[start];
    var sum = vec3f();
    for (var nth = 1u; nth <= count; nth++) {
        let listed = min(nth, view.cluster_stride - 1u);
        let light = point_lights[clusters[start + listed] + nth - listed];
        let offset = light.position - view.eye - position;
        let distance2 = max(dot(offset, offset), 1e-4);
        let reach = distance2 * light.inverse_range_squared;
        if reach < 1.0 && dot(offset, lobes.normal) > 0.0 {
            let nearness = inverseSqrt(distance2);
            let fade = (1.0 - reach * reach) * nearness;
            sum += response(lobes, offset * nearness) * light.intensity * (fade * fade);
        }
    }
    return sum * view.exposure;
}

fn toward_eye(position: vec3f) -> vec3f {
    return select(view.back, -normalize(position), view.perspective != 0.0);
}

fn reflected(surface: MetalRough, pixel: vec2f) -> vec3f {
    let normal = surface.normal;
    let to_eye = toward_eye(surface.position);
    let nv = clamp(dot(normal, to_eye), 1e-4, 1.0);
    let roughness = max(surface.roughness, LEAST_ROUGHNESS);
    let alpha2 = roughness * roughness * roughness * roughness;

    let place = (vec2f(nv, roughness) * (LOBE_TEXELS - 1.0) + 0.5) / LOBE_TEXELS;
    let lobe = textureSampleLevel(lobe_table, smoothly, place, 0.0).xyz;
    let coat = (DIELECTRIC_F0 * lobe.x + lobe.y) * (1.0 + DIELECTRIC_F0 * lobe.z);
    let diffuse = surface.color * ((1.0 - surface.metallic) * (1.0 - coat));
    // A surface between metal and dielectric is a mix of the two, not one with a reflectance between theirs.
    let metal = (1.0 + surface.color * lobe.z) * surface.metallic;
    let dielectric = (1.0 + DIELECTRIC_F0 * lobe.z) * (1.0 - surface.metallic);
    let facing = metal * surface.color + dielectric * DIELECTRIC_F0;
    let grazing = metal + dielectric;

    let masking = sqrt(nv * nv * (1.0 - alpha2) + alpha2);
    let lobes = Lobes(normal, to_eye, nv, alpha2, masking, diffuse, facing, grazing);
    var light = vec3f();
    for (var sun = 0u; sun < view.sun_count; sun++) {
        light += response(lobes, view.suns[sun].toward) * view.suns[sun].illuminance;
    }
    if view.point_lights > 0u {
        light += from_point_lights(lobes, surface.position, pixel);
    }
    light /= PI;

    if view.ambient_scale > 0.0 {
        // A rough lobe leans from the mirror direction towards the normal.
        let mirror = ambient_direction(mix(reflect(-to_eye, normal), normal, alpha2));
        let level = surface.roughness * (2.0 - surface.roughness) * (view.ambient_levels - 1.0);
        let glossy = textureSampleLevel(specular_cube, smoothly, mirror, level).rgb;
        let matte = textureSampleLevel(irradiance_cube, smoothly, ambient_direction(normal), 0.0).rgb;
        let ambient = glossy * (facing * lobe.x + grazing * lobe.y) + matte * diffuse;
        light += ambient * (view.ambient_scale * surface.occlusion);
    }
    return light;
}
