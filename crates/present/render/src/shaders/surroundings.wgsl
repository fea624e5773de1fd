// The environment as it was authored.

// 1 for a map, 0 for the gradient.
override VARIANT: u32;

struct Gradient {
    zenith: vec4f,
    horizon: vec4f,
    ground: vec4f,
}

@group(0) @binding(1) var<uniform> gradient: Gradient;
@group(0) @binding(2) var equirect: texture_2d<f32>;
@group(0) @binding(3) var around: sampler;

fn surroundings(direction: vec3f) -> vec3f {
    if VARIANT == 0u {
        let level = 1.0 - min(abs(direction.y), 1.0);
        let pole = select(gradient.ground, gradient.zenith, direction.y > 0.0);
        return mix(pole, gradient.horizon, level * level * level).rgb;
    }
    // The small terms keep `atan2` defined at the poles. `acos` is too coarse on some GPUs.
    let angles = atan2(vec2f(direction.z, length(direction.xz)), direction.xy + 1e-20);
    return textureSampleLevel(equirect, around, angles / vec2f(6.2831853, 3.1415927) + vec2f(0.5, 0.0), 0.0).rgb;
}
