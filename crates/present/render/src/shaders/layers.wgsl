// What glTF lays over, under and into the metal-rough base. Each layer takes its light from those below it.
// #if material AreaLight

// A bit for each layer that the material has, in the order of `Layer::ALL`.
override LAYERS: u32 = 0u;
const SPECULAR = 1u;
const CLEARCOAT = 2u;
const SHEEN = 3u;
const TRANSMISSION = 4u;
const VOLUME = 5u;
const IRIDESCENCE = 6u;
const ANISOTROPY = 7u;

fn has_layer(bit: u32) -> bool {
    return ((LAYERS >> bit) & 1u) != 0u;
}

// A fragment's values, with their maps applied.
struct Layers {
    ior: f32,
    specular: f32,
    specular_color: vec3f,
    coat: f32,
    coat_roughness: f32,
    coat_normal: vec3f,
    sheen: vec3f,
    sheen_roughness: f32,
    transmission: f32,
    // In the world's metres.
    thickness: f32,
    // What is left of light that has crossed that.
    unabsorbed: vec3f,
    film: f32,
    film_ior: f32,
    film_nanometres: f32,
    anisotropy: f32,
    // The direction in which it is rougher.
    grain: vec3f,
}

// What follows from them for every light.
struct Stack {
    coat: Lobes,
    // What the coat lets through, then what the sheen does too.
    under_coat: f32,
    under_sheen: f32,
    sheen_albedo: f32,
    transmitted: vec3f,
    // GGX's alpha along and across the grain.
    alphas: vec2f,
}

var<private> layers: Layers;
var<private> stack: Stack;

fn squared(x: vec3f) -> vec3f {
    return x * x;
}

// The colour of a path difference, in nanometres, with a shift of phase: Gaussian fits to the Fourier transforms of the
// eye's three responses (Belcour and Barla, 2017).
fn interference(path: f32, shift: vec3f) -> vec3f {
    let phase = 2.0 * PI * path;
    let waves = vec3f(1.6810e-3, 1.7953e-3, 2.2084e-3) * phase + shift;
    var xyz = vec3f(0.8466, 1.0002, 1.0011) * cos(waves) * exp(-phase * phase * vec3f(4.3278e-9, 9.3046e-9, 6.6121e-9));
    xyz.x += 0.1539 * cos(2.2399e-3 * phase + shift.x) * exp(-4.5282e-9 * phase * phase);
    return xyz * mat3x3f(3.2405, -1.5371, -0.4985, -0.9693, 1.8760, 0.0416, 0.0556, -0.2040, 1.0572);
}

// The reflectance of a thin film over a base whose own is `f0`: Airy's sum, to its second order.
fn film_reflectance(f0: vec3f, nv: f32) -> vec3f {
    // A film of no thickness is air.
    let ior = mix(1.0, layers.film_ior, smoothstep(0.0, 0.03, layers.film_nanometres));
    let inside = sqrt(1.0 - (1.0 - nv * nv) / (ior * ior));
    let outer = mix(squared(vec3f((ior - 1.0) / (ior + 1.0))), vec3f(1.0), fifth(1.0 - nv));
    let root = sqrt(min(f0, vec3f(0.9999)));
    let base_ior = (1.0 + root) / (1.0 - root);
    let inner = mix(squared((base_ior - ior) / (base_ior + ior)), vec3f(1.0), fifth(1.0 - inside));
    let both = clamp(outer * inner, vec3f(1e-5), vec3f(0.9999));
    let bounced = squared(1.0 - outer) * inner / (1.0 - both);
    let path = 2.0 * ior * layers.film_nanometres * inside;
    let shift = select(vec3f(PI), vec3f(2.0 * PI), base_ior < vec3f(ior));
    let orders = sqrt(both) * interference(path, shift) + both * interference(2.0 * path, 2.0 * shift);
    return saturate(outer + bounced + 2.0 * (bounced - (1.0 - outer)) * orders);
}

// The base's lobes as its layers change them. It fills in `stack`.
fn layered_lobes(given: MetalRough, to_eye: vec3f) -> Lobes {
    var surface = given;
    let alpha = max(given.roughness * given.roughness, LEAST_ROUGHNESS * LEAST_ROUGHNESS);
    stack.alphas = vec2f(mix(alpha, 1.0, layers.anisotropy * layers.anisotropy), alpha);
    if has_layer(ANISOTROPY) {
        surface.roughness = sqrt(length(stack.alphas) * inverseSqrt(2.0));
    }
    let f0 = min(squared(vec3f((layers.ior - 1.0) / (layers.ior + 1.0))) * layers.specular_color, vec3f(1.0));
    var lobes = lobes_of(surface, to_eye, f0 * layers.specular, layers.specular);
    if has_layer(IRIDESCENCE) {
        let bounces = 1.0 / (lobes.shares.x + lobes.shares.y) - 1.0;
        let metal = film_reflectance(given.color, lobes.nv);
        let dielectric = film_reflectance(f0, lobes.nv) * layers.specular;
        let film = mix(dielectric * (1.0 + dielectric * bounces), metal * (1.0 + metal * bounces), given.metallic);
        let amount = layers.film * step(1e-3, layers.film_nanometres);
        lobes.facing = mix(lobes.facing, film, amount);
        lobes.grazing = mix(lobes.grazing, film, amount);
        lobes.diffuse = mix(lobes.diffuse, given.color * (1.0 - given.metallic) * (1.0 - greatest(dielectric)), amount);
    }
    if has_layer(TRANSMISSION) {
        stack.transmitted = lobes.diffuse * layers.transmission * layers.unabsorbed;
        lobes.diffuse *= 1.0 - layers.transmission;
    }
    stack.under_coat = 1.0;
    if has_layer(CLEARCOAT) {
        let coat = MetalRough(given.position, layers.coat_normal, vec3f(), 0.0, layers.coat_roughness, 1.0);
        stack.coat = lobes_of(coat, to_eye, vec3f(DIELECTRIC_F0), 1.0);
        stack.under_coat -= layers.coat * gloss_of(stack.coat).g;
    }
    stack.under_sheen = stack.under_coat;
    if has_layer(SHEEN) {
        stack.sheen_albedo = lobe_sums(lobes.nv, layers.sheen_roughness).w;
        stack.under_sheen *= 1.0 - saturate(greatest(layers.sheen)) * min(stack.sheen_albedo, 1.0);
    }
    return lobes;
}

// The grain, what is across it, and the normal.
fn grain_frame(normal: vec3f) -> mat3x3f {
    let across = unit(cross(normal, layers.grain));
    return mat3x3f(cross(across, normal), across, normal);
}

// Like `ggx`, with a roughness of its own along the grain.
fn brushed_ggx(lobes: Lobes, to_light: vec3f, nl: f32) -> f32 {
    let frame = grain_frame(lobes.normal);
    let half = unit(lobes.to_eye + to_light) * frame / vec3f(stack.alphas, 1.0);
    let eye = length(vec3f((lobes.to_eye * frame).xy * stack.alphas, lobes.nv));
    let light = length(vec3f((to_light * frame).xy * stack.alphas, nl));
    let d = max(dot(half, half), 1e-8);
    return 0.5 / (stack.alphas.x * stack.alphas.y * d * d * (nl * eye + lobes.nv * light));
}

// Like `response`, for the whole stack.
fn layered_response(lobes: Lobes, to_light: vec3f) -> vec3f {
    let cosine = dot(lobes.normal, to_light);
    let nl = max(cosine, 0.0);
    var light = response(lobes, to_light);
    if has_layer(ANISOTROPY) {
        light = (lobes.diffuse + fresnel(lobes, to_light) * brushed_ggx(lobes, to_light, nl)) * nl;
    }
    if has_layer(TRANSMISSION) && cosine < 0.0 {
        // Light from behind is spread as its mirror image would be, less what grazes facets and is reflected.
        let mirrored = reflect(to_light, lobes.normal);
        let unreflected = 1.0 - fifth(saturate(1.0 - 0.5 * length(lobes.to_eye + mirrored))) * layers.specular;
        light += stack.transmitted * (ggx(lobes, mirrored, -cosine) * -cosine * unreflected);
    }
    light *= stack.under_sheen;
    if has_layer(SHEEN) {
        let nh = dot(lobes.normal, unit(lobes.to_eye + to_light));
        let fibres = charlie(layers.sheen_roughness, lobes.nv, nl, nh) / max(stack.sheen_albedo, 1.0);
        light += layers.sheen * (fibres * nl * stack.under_coat);
    }
    if has_layer(CLEARCOAT) {
        light += response(stack.coat, to_light) * layers.coat;
    }
    return light;
}

// What shows through a surface: the picture so far, where the bent ray leaves the volume.
fn seen_through(surface: MetalRough, to_eye: vec3f) -> vec3f {
    let ray = refract(-to_eye, surface.normal, 1.0 / max(layers.ior, 1.0));
    let exit = surface.position + ray * layers.thickness;
    // Glass that does not bend light does not blur it.
    let roughness = surface.roughness * saturate(2.0 * layers.ior - 2.0);
    // The distance to what is behind is not known, so the blur is that of a quarter of the picture's height.
    let level = log2(max(roughness * roughness * view.size.y * 0.25, 1.0));
    let place = picture_place(exit);
    let reach = 0.5 * (exp2(level) - 1.0) / view.size;
    var behind = vec4f();
    for (var tap = 0u; tap < 4u; tap++) {
        let corner = vec2f(vec2u(tap & 1u, tap >> 1u)) * 2.0 - 1.0;
        behind += 0.25 * textureSampleLevel(screen_copy, clamped, place + corner * reach, level);
    }
    behind = unfogged(behind, surface.position);
    let beyond = ambient_along(exit, select(-to_eye, ray, layers.thickness > 0.0), roughness);
    return behind.rgb + mix(beyond, view.background.rgb, view.background.a) * saturate(1.0 - behind.a);
}

// The indirect light that the whole stack reflects and lets through.
fn layered_ambient(surface: MetalRough, lobes: Lobes, around: Around, sky: SkyShare) -> vec3f {
    // Reflections from the screen are for the topmost lobe.
    let is_top = !has_layer(CLEARCOAT);
    var glossy = vec3f();
    if has_layer(ANISOTROPY) {
        // A row of round lobes, leaning along the grain as its facets do.
        let spread = sqrt(max(stack.alphas.x * stack.alphas.x - stack.alphas.y * stack.alphas.y, 0.0));
        let roughness = max(surface.roughness, sqrt(spread * 0.2));
        let grain = grain_frame(lobes.normal)[0];
        var total = 0.0;
        for (var tap = -0.875; tap < 1.0; tap += 0.25) {
            let normal = unit(lobes.normal + grain * (spread * tap * inverseSqrt(1.0 - tap * tap)));
            let weight = max(dot(reflect(-lobes.to_eye, normal), lobes.normal), 1e-3);
            glossy += ambient_specular(around, normal, lobes.to_eye, roughness, false, sky.glossy) * weight;
            total += weight;
        }
        glossy /= total;
    } else {
        glossy = ambient_specular(around, lobes.normal, lobes.to_eye, surface.roughness, is_top, sky.glossy);
    }
    let matte = ambient_diffuse(around, lobes.normal, lobes.diffuse, sky.matte);
    var light = glossy * gloss_of(lobes) + matte * lobes.diffuse;
    if has_layer(TRANSMISSION) {
        light += stack.transmitted * seen_through(surface, lobes.to_eye);
    }
    light *= stack.under_sheen;
    if has_layer(SHEEN) {
        light += matte * layers.sheen * (min(stack.sheen_albedo, 1.0) * stack.under_coat);
    }
    if has_layer(CLEARCOAT) {
        let coat = ambient_specular(around, layers.coat_normal, lobes.to_eye, layers.coat_roughness, true, sky.coat);
        light += coat * (1.0 - stack.under_coat);
    }
    return light;
}
// #end
