// How a metal-rough surface reflects.
//
// The specular lobe is GGX with height-correlated masking, scaled to put back what further bounces between its
// facets carry. The diffuse lobe gets what the specular one leaves, so a white surface loses and gains nothing.

const DIELECTRIC_F0 = 0.04;
// Any smoother, and a point of light would have a highlight too small to sample.
const LEAST_ROUGHNESS = 0.045;
const LOBE_TEXELS = 32.0;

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
    // Their shares of even light from all round.
    shares: vec2f,
}

// `lobes.wgsl` says what the four numbers are.
fn lobe_sums(nv: f32, roughness: f32) -> vec4f {
    let place = (vec2f(sqrt(nv), roughness) * (LOBE_TEXELS - 1.0) + 0.5) / LOBE_TEXELS;
    return textureSampleLevel(lobe_table, clamped, place, 0.0);
}

// `f0` and `f90` are the dielectric's reflectance straight on and at a grazing angle.
fn lobes_of(surface: MetalRough, to_eye: vec3f, f0: vec3f, f90: f32) -> Lobes {
    let nv = clamp(dot(surface.normal, to_eye), 1e-4, 1.0);
    let roughness = max(surface.roughness, LEAST_ROUGHNESS);
    let alpha2 = roughness * roughness * roughness * roughness;
    let sums = lobe_sums(nv, roughness);
    // A surface between metal and dielectric is a mix of the two, not one with a reflectance between theirs.
    let metal = (1.0 + surface.color * sums.z) * surface.metallic;
    let dielectric = (1.0 + f0 * sums.z) * (1.0 - surface.metallic);
    let diffuse = surface.color * (1.0 - surface.metallic - greatest(dielectric * (f0 * sums.x + f90 * sums.y)));
    let facing = metal * surface.color + dielectric * f0;
    let masking = sqrt(nv * nv * (1.0 - alpha2) + alpha2);
    return Lobes(surface.normal, to_eye, nv, alpha2, masking, diffuse, facing, metal + dielectric * f90, sums.xy);
}

// What the specular lobe reflects of even light.
fn gloss_of(lobes: Lobes) -> vec3f {
    return lobes.facing * lobes.shares.x + lobes.grazing * lobes.shares.y;
}

fn fifth(x: f32) -> f32 {
    return x * x * x * x * x;
}

fn fresnel(lobes: Lobes, to_light: vec3f) -> vec3f {
    return mix(lobes.facing, lobes.grazing, fifth(saturate(1.0 - 0.5 * length(lobes.to_eye + to_light))));
}

// Pi times the specular lobe of a perfect reflector, for a light whose cosine is `nl`.
fn ggx(lobes: Lobes, to_light: vec3f, nl: f32) -> f32 {
    let sum = lobes.to_eye + to_light;
    let aside = cross(lobes.normal, sum);
    let d = mix(lobes.alpha2, 1.0, min(dot(aside, aside) / max(dot(sum, sum), 1e-8), 1.0));
    let masking = nl * lobes.masking + lobes.nv * sqrt(nl * nl * (1.0 - lobes.alpha2) + lobes.alpha2);
    return 0.5 * lobes.alpha2 / (d * d * masking);
}

// Pi times the luminance for each lux from a unit direction.
fn response(lobes: Lobes, to_light: vec3f) -> vec3f {
    let nl = max(dot(lobes.normal, to_light), 0.0);
    return (lobes.diffuse + fresnel(lobes, to_light) * ggx(lobes, to_light, nl)) * nl;
}
