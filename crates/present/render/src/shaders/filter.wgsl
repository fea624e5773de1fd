// What `Canvas::filter` binds after the view.

@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;

fn source_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, smoothly, uv, 0.0);
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, LUMA);
}
