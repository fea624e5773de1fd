// In the order of `Tonemap`.
override VARIANT: u32;
const NEUTRAL = 0u;
const ACES = 1u;
const AGX = 3u;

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

// Sobotka's AgX, by way of Rec. 2020, with Wrensch's polynomial for its curve. Each triple is a column.
fn agx(light: vec3f) -> vec3f {
    let wide = mat3x3f(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.0880, 0.0433, 0.0113, 0.8956) * light;
    let inset = mat3x3f(0.856627, 0.137319, 0.111898, 0.095121, 0.761242, 0.076799, 0.048252, 0.101439, 0.811302) * wide;
    let x = saturate((log2(max(inset, vec3f(1e-10))) + 12.47393) / 16.5);
    let curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    let outset =
        mat3x3f(1.127101, -0.14133, -0.14133, -0.110607, 1.157824, -0.110607, -0.016494, -0.016494, 1.251936) * curved;
    let linear = pow(max(outset, vec3f(1e-10)), vec3f(2.2));
    return mat3x3f(1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187) * linear;
}

// ACES has an encoding of its own.
fn encoded_aces(light: vec3f) -> vec3f {
    return pow(clamp(aces(light), vec3f(1e-10), vec3f(1.0)), vec3f(1.0 / 2.2));
}

// Linear, as the display gives it out.
fn shown(light: vec3f) -> vec3f {
    if VARIANT == ACES {
        return decode(encoded_aces(light));
    }
    if VARIANT == AGX {
        return saturate(agx(light));
    }
    return saturate(select(light, neutral(light), VARIANT == NEUTRAL));
}

@fragment
fn tonemap(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let scene = textureLoad(radiance, vec2u(pixel.xy), 0);
    if scene.a >= 1.0 {
        return vec4f(select(encode(shown(scene.rgb)), encoded_aces(scene.rgb), VARIANT == ACES), 1.0);
    }
    var color = saturate(view.background);
    if scene.a > 0.0 {
        let behind = color.a * (1.0 - scene.a);
        let alpha = scene.a + behind;
        color = vec4f((shown(scene.rgb / scene.a) * scene.a + color.rgb * behind) / alpha, alpha);
    } else if any(scene.rgb > vec3f()) {
        // Light that was added where nothing covers the background.
        let glow = shown(scene.rgb);
        let alpha = max(max(color.a, 1e-6), max(glow.r, max(glow.g, glow.b)));
        color = vec4f(saturate((color.rgb * color.a + glow) / alpha), alpha);
    }
    // Rounded first, so that dividing by the stored alpha gives the colour back.
    return vec4f(encode(color.rgb), 1.0) * (round(color.a * 255.0) / 255.0);
}
