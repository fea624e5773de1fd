// In the order of `Tonemap`.
override VARIANT: u32;
const NEUTRAL = 0u;
const ACES = 1u;

@group(0) @binding(1) var radiance: texture_2d<f32>;

// Khronos PBR Neutral.
fn neutral(light: vec3f) -> vec3f {
    let least = min(min(light.r, light.g), min(light.b, 0.08));
    let color = light - (least - 6.25 * least * least);
    let peak = max(color.r, max(color.g, color.b));
    if peak < 0.76 {
        return color;
    }
    let compressed = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3f(compressed), color * (compressed / peak), 1.0 / (0.15 * (peak - compressed) + 1.0));
}

// Stephen Hill's fit. Each triple is a row.
fn aces(light: vec3f) -> vec3f {
    let v = light / 0.6 * mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    let fitted = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081);
    return fitted * mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
}

fn encode(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, linear * 12.92, linear <= vec3f(0.0031308));
}

fn decode(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn display(light: vec3f) -> vec3f {
    if VARIANT == ACES {
        return pow(clamp(aces(light), vec3f(1e-10), vec3f(1.0)), vec3f(1.0 / 2.2));
    }
    return encode(saturate(select(light, neutral(light), VARIANT == NEUTRAL)));
}

@fragment
fn tonemap(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let scene = textureLoad(radiance, vec2u(pixel.xy), 0);
    if scene.a >= 1.0 {
        return vec4f(display(scene.rgb), 1.0);
    }
    var color = saturate(view.background);
    if scene.a > 0.0 {
        let behind = color.a * (1.0 - scene.a);
        let alpha = scene.a + behind;
        color = vec4f((decode(display(scene.rgb / scene.a)) * scene.a + color.rgb * behind) / alpha, alpha);
    } else if any(scene.rgb > vec3f()) {
        // Light that was added where nothing covers the background.
        let glow = decode(display(scene.rgb));
        let alpha = max(max(color.a, 1e-6), max(glow.r, max(glow.g, glow.b)));
        color = vec4f(saturate((color.rgb * color.a + glow) / alpha), alpha);
    }
    // Rounded first, so that dividing by the stored alpha gives the colour back.
    return vec4f(encode(color.rgb), 1.0) * (round(color.a * 255.0) / 255.0);
}
