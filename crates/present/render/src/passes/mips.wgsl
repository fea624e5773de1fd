// Makes a level from the one above it.

@group(0) @binding(0) var above: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

@fragment
fn halve(@location(0) uv: vec2f) -> @location(0) vec4f {
    return textureSampleLevel(above, smoothly, uv, 0.0);
}
