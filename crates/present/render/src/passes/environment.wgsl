// How many samples a kernel takes; each says how it counts them.
override VARIANT: u32 = 1u;

const TURN = 6.2831853;

@group(0) @binding(1) var source: texture_cube<f32>;
@group(0) @binding(2) var smoothly: sampler;

fn texel_direction(id: vec3u) -> vec3f {
    return normalize(cube_point(id.z, (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(baked))));
}

// Evenly spread half-vectors about +Z, distributed as GGX with the square of alpha given.
fn ggx_half(index: u32, count: u32, alpha2: f32) -> vec3f {
    let u = (f32(index) + 0.5) / f32(count);
    let angle = TURN * (f32(reverseBits(index)) / 4294967296.0 - 0.5);
    let sin2 = alpha2 * u / (1.0 - u + alpha2 * u);
    return vec3f(vec2f(cos(angle), sin(angle)) * sqrt(sin2), sqrt(1.0 - sin2));
}

// Copies the source's first level, with VARIANT of its texels each way to one. Each counts by its solid angle.
@compute @workgroup_size(8, 8)
fn resample(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(baked)) {
        return;
    }
    var sum = vec4f();
    for (var tap = 0u; tap < VARIANT * VARIANT; tap++) {
        let place = vec2f(id.xy * VARIANT + vec2u(tap % VARIANT, tap / VARIANT)) + 0.5;
        let point = cube_point(id.z, place / vec2f(textureDimensions(source)));
        let texel = textureSampleLevel(source, smoothly, point, 0.0);
        sum += vec4f(texel.rgb, 1.0) * texel.a;
    }
    textureStore(baked, id.xy, id.z, sum / vec4f(sum.www, f32(VARIANT * VARIANT)));
}

// Blurs by the lobe of this level's roughness. Each sample reads the mip whose texels are as large as its share of
// the lobe (Krivanek and Colbert, 2008). Level 1 takes VARIANT samples, and each level after it twice as many.
@compute @workgroup_size(8, 8)
fn prefilter(@builtin(global_invocation_id) id: vec3u) {
    let side = textureDimensions(source).x;
    let level = firstLeadingBit(side / textureDimensions(baked).x);
    // The inverse of the choice of level in `lighting.wgsl`.
    let roughness = 1.0 - sqrt(max(1.0 - f32(level) / f32(firstLeadingBit(side) - 3u), 0.0));
    let alpha2 = roughness * roughness * roughness * roughness;
    let count = VARIANT << (level - 1u);
    let texel_angle = 2.0 * TURN / f32(6u * side * side);

    let normal = texel_direction(id);
    let tangent = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.99), normal));
    let frame = mat3x3f(tangent, cross(normal, tangent), normal);
    var sum = vec4f();
    for (var index = 0u; index < count; index++) {
        let half = ggx_half(index, count, alpha2);
        let light = 2.0 * half.z * half - vec3f(0.0, 0.0, 1.0);
        let d = half.z * half.z * (alpha2 - 1.0) + 1.0;
        let sample_angle = 2.0 * TURN * d * d / (alpha2 * f32(count));
        let mip = max(0.5 * log2(sample_angle / texel_angle) + 0.5, 0.0);
        sum += vec4f(textureSampleLevel(source, smoothly, frame * light, mip).rgb, 1.0) * max(light.z, 0.0);
    }
    textureStore(baked, id.xy, id.z, sum / sum.w);
}

// The cosine-weighted mean of every texel of the source's level that is VARIANT texels across.
@compute @workgroup_size(8, 8)
fn irradiance(@builtin(global_invocation_id) id: vec3u) {
    let normal = texel_direction(id);
    let mip = f32(firstLeadingBit(textureDimensions(source).x / VARIANT));
    var sum = vec4f();
    for (var texel = 0u; texel < 6u * VARIANT * VARIANT; texel++) {
        let place = vec2f(vec2u(texel, texel / VARIANT) % VARIANT) + 0.5;
        let point = cube_point(texel / (VARIANT * VARIANT), place / f32(VARIANT));
        // The cosine has one power of the distance, and the texel's solid angle three.
        let weight = max(dot(point, normal), 0.0) / (dot(point, point) * dot(point, point));
        sum += vec4f(textureSampleLevel(source, smoothly, point, mip).rgb, 1.0) * weight;
    }
    textureStore(baked, id.xy, id.z, sum / sum.w);
}
