// 1 for Display-P3, 0 for sRGB.
override VARIANT: u32;

@group(0) @binding(0) var picture: texture_2d<f32>;

@fragment
fn gamut(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = textureLoad(picture, vec2u(pixel.xy), 0);
    if VARIANT == 0u {
        return texel;
    }
    let p3_from_srgb = mat3x3f(0.822462, 0.033194, 0.017083, 0.177538, 0.966806, 0.072397, 0.0, 0.0, 0.91052);
    return vec4f(encode(saturate(p3_from_srgb * decode(texel.rgb / max(texel.a, 1e-6)))), 1.0) * texel.a;
}
