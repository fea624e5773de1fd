// Contrast, saturation and a table of colours.

struct ColorGrading {
    strength: f32,
    contrast: f32,
    saturation: f32,
}

struct Table {
    layer: u32,
    // 1 if reading it decodes its texels.
    decodes: u32,
}

@group(0) @binding(3) var<uniform> setting: ColorGrading;
@group(0) @binding(4) var<uniform> table: Table;
@group(0) @binding(5) var volume: texture_3d<f32>;
@group(0) @binding(5) var strip: texture_2d_array<f32>;

// With straight alpha. More saturation may take it outside sRGB.
fn adjusted(pixel: vec2f) -> vec4f {
    let texel = textureLoad(source, vec2u(pixel), 0);
    let linear = decode(saturate((texel.rgb / max(texel.a, 1e-6) - 0.5) * setting.contrast + 0.5));
    let grey = luminance(linear);
    return vec4f(encode(grey + (linear - grey) * setting.saturation), texel.a);
}

fn graded(color: vec4f, found: vec3f) -> vec4f {
    return vec4f(mix(color.rgb, select(found, encode(found), table.decodes != 0u), setting.strength), 1.0) * color.a;
}

@fragment
fn plain(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = adjusted(pixel.xy);
    return vec4f(color.rgb, 1.0) * color.a;
}

@fragment
fn by_volume(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = adjusted(pixel.xy);
    let size = vec3f(textureDimensions(volume));
    return graded(color, textureSampleLevel(volume, smoothly, (saturate(color.rgb) * (size - 1.0) + 0.5) / size, 0.0).rgb);
}

// Red runs across each square, green down it, and blue from square to square.
@fragment
fn by_strip(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = adjusted(pixel.xy);
    let size = vec2f(textureDimensions(strip));
    let at = saturate(color.rgb) * (size.y - 1.0);
    let uv = (at.xy + 0.5 + vec2f(floor(at.z) * size.y, 0.0)) / size;
    let low = textureSampleLevel(strip, smoothly, uv, table.layer, 0.0).rgb;
    let high = textureSampleLevel(strip, smoothly, uv + vec2f(1.0 / size.y, 0.0), table.layer, 0.0).rgb;
    return graded(color, mix(low, high, fract(at.z)));
}
