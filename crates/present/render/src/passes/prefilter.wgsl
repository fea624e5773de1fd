// How many samples a kernel takes; each says how it counts them.
override VARIANT: u32 = 1u;

const TURN = 6.2831853;

@group(0) @binding(1) var source: texture_2d_array<f32>;
@group(0) @binding(2) var smoothly: sampler;
// Its X says which pair of cubes is filled.
@group(0) @binding(3) var<uniform> pair: vec4u;

// Layers 0 to 5 are the first cube of the pair, and 6 to 11 the second.
fn texel_direction(id: vec3u) -> vec3f {
    return normalize(cube_point(id.z % 6u, (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(baked))));
}

fn roughness_of(id: vec3u) -> f32 {
    let side = textureDimensions(source).x;
    let step = 2u * firstLeadingBit(side / textureDimensions(baked).x) - id.z / 6u;
    return (1.7 - sqrt(2.89 - 1.4 * f32(step) / f32(firstLeadingBit(side) - 4u))) / 1.4;
}

// The inverse of `cube_point`.
fn source_toward(d: vec3f, mip: f32) -> vec3f {
    let size = abs(d);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    let side = sign(d[axis]);
    let place = select(select(vec2f(d.x * side, -d.y), vec2f(d.x, d.z * side), axis == 1u), vec2f(-d.z * side, -d.y), axis == 0u);
    return textureSampleLevel(source, smoothly, place / size[axis] * 0.5 + 0.5, axis * 2u + u32(side < 0.0), mip).rgb;
}

fn store(id: vec3u, light: vec4f) {
    textureStore(baked, id.xy, pair.x * 12u + id.z, light);
}

// Copies the source's first level, with VARIANT of its texels each way to one. Each counts by its solid angle.
@compute @workgroup_size(8, 8)
fn resample(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(baked)) {
        return;
    }
    var sum = vec4f();
    for (var tap = 0u; tap < VARIANT * VARIANT; tap++) {
        let texel = textureLoad(source, id.xy * VARIANT + vec2u(tap % VARIANT, tap / VARIANT), id.z, 0);
        sum += vec4f(texel.rgb, 1.0) * texel.a;
    }
    store(id, sum / vec4f(sum.www, f32(VARIANT * VARIANT)));
}

// Blurs by a narrow lobe, from VARIANT samples. Each reads the mip whose texels are as large as its share of the lobe
// (Krivanek and Colbert, 2008).
@compute @workgroup_size(8, 8)
fn prefilter(@builtin(global_invocation_id) id: vec3u) {
    let side = textureDimensions(source).x;
    let alpha2 = pow(roughness_of(id), 4.0);
    let texel_angle = 2.0 * TURN / f32(6u * side * side);

    let normal = texel_direction(id);
    let tangent = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.99), normal));
    let frame = mat3x3f(tangent, cross(normal, tangent), normal);
    var sum = vec4f();
    for (var index = 0u; index < VARIANT; index++) {
        // Samples thin out towards the middle, because the lobe's long tail is where a bright lamp shows.
        let rest = 1.0 - (f32(index) + 0.5) / f32(VARIANT);
        let u = (1.0 - rest * rest) / (1.0 + alpha2);
        let sin2 = alpha2 * u / (1.0 - u + alpha2 * u);
        let angle = TURN * (fract(f32(index) * 0.618034) - 0.5);
        let light = vec3f(vec2f(cos(angle), sin(angle)) * 2.0 * sqrt(sin2 * (1.0 - sin2)), 1.0 - 2.0 * sin2);
        let d = sin2 + alpha2 * (1.0 - sin2);
        let sample_angle = 4.0 * TURN * rest * d * d / (alpha2 * f32(VARIANT));
        let mip = max(0.5 * log2(sample_angle / texel_angle), 0.0);
        sum += vec4f(source_toward(frame * light, mip), 1.0) * (light.z * rest);
    }
    store(id, sum / sum.w);
}

// Blurs by a wide lobe, from every texel of the source's level that is VARIANT texels across.
@compute @workgroup_size(8, 8)
fn convolve(@builtin(global_invocation_id) id: vec3u) {
    let normal = texel_direction(id);
    let alpha2 = pow(roughness_of(id), 4.0);
    let mip = firstLeadingBit(textureDimensions(source).x / VARIANT);
    var sum = vec4f();
    for (var texel = 0u; texel < 6u * VARIANT * VARIANT; texel++) {
        let place = vec2u(texel, texel / VARIANT) % VARIANT;
        let face = texel / (VARIANT * VARIANT);
        let point = cube_point(face, (vec2f(place) + 0.5) / f32(VARIANT));
        let nearness = inverseSqrt(dot(point, point));
        let cosine = dot(point, normal) * nearness;
        if cosine > 0.0 {
            let d = (1.0 + cosine) * 0.5 * (alpha2 - 1.0) + 1.0;
            let weight = cosine * nearness * nearness * nearness / (d * d);
            sum += vec4f(textureLoad(source, place, face, mip).rgb, 1.0) * weight;
        }
    }
    store(id, sum / sum.w);
}
