@group(2) @binding(TEXTURE) var $_texture: texture_2d_array<f32>;
fn $_size() -> vec3f { return vec3f(vec2f(textureDimensions($_texture)), f32(textureNumLayers($_texture))); }
fn $_read(in: Fragment, layer: i32) -> vec4f {
    return sample_layer($_texture, $_sampler, $_map(), vec4f(in.uv, in.uv1), layer);
}
fn $_sample(uv: vec2f, layer: i32) -> vec4f {
    return sample_layer($_texture, $_sampler, $_map(), uv.xyxy, layer);
}
fn $_sample_level(uv: vec2f, layer: i32, level: f32) -> vec4f {
    return sample_layer_at($_texture, $_sampler, $_map(), uv, layer, level);
}
