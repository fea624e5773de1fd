// A cube or a volume.
@group(2) @binding(TEXTURE) var $_texture: KIND<f32>;
fn $_size() -> vec3f { return SIZE; }
fn $_sample(at: vec3f) -> vec4f { return slot_texel($_map(), textureSample($_texture, $_sampler, at)); }
fn $_sample_level(at: vec3f, level: f32) -> vec4f {
    return slot_texel($_map(), textureSampleLevel($_texture, $_sampler, at, level));
}
