// The strength of either effect, then the radius at which a vignette starts.
@group(0) @binding(3) var<uniform> setting: vec2f;

// 0 in the middle, and 1 in the corners.
fn radius_at(uv: vec2f) -> f32 {
    return length((uv * 2.0 - 1.0) * normalize(view.size));
}

@fragment
fn vignette(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let light = textureLoad(source, vec2u(pixel.xy), 0);
    let kept = 1.0 - setting.x * smoothstep(setting.y, 1.0, radius_at(uv));
    // It shades the background too, by covering it with black.
    return vec4f(light.rgb * kept, mix(1.0, light.a, mix(1.0, kept, floor(saturate(view.background.a)))));
}

@fragment
fn distortion(@location(0) uv: vec2f) -> @location(0) vec4f {
    let radius = radius_at(uv);
    return source_at((uv - 0.5) * (1.0 + setting.x * radius * radius) / max(1.0 + setting.x, 1.0) + 0.5);
}
