@group(2) @binding(TEXTURE) var $_texture: texture_2d_array<f32>;
fn $_size() -> vec3f { return vec3f(vec2f(textureDimensions($_texture)), 1.0); }
fn $_read(in: Fragment) -> vec4f {
    return sample_layer($_texture, $_sampler, $_map(), vec4f(in.uv, in.uv1), 0);
}
fn $_sample(uv: vec2f) -> vec4f { return sample_layer($_texture, $_sampler, $_map(), uv.xyxy, 0); }
fn $_sample_level(uv: vec2f, level: f32) -> vec4f {
    return sample_layer_at($_texture, $_sampler, $_map(), uv, 0, level);
}
