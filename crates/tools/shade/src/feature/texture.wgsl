@group(2) @binding(999) var $_texture: texture_2d_array<f32>;
@group(2) @binding(999) var $_sampler: sampler;
fn $_layer() -> i32 { return i32(feature_running.rows[ROW].x); }
fn $_present() -> bool { return $_layer() >= 0; }
fn $_size() -> vec3f { return vec3f(vec2f(textureDimensions($_texture)), 1.0); }
fn $_sample(uv: vec2f) -> vec4f {
    return select(vec4f(1.0), textureSample($_texture, $_sampler, uv, max($_layer(), 0)), $_present());
}
fn $_sample_level(uv: vec2f, level: f32) -> vec4f {
    return select(vec4f(1.0), textureSampleLevel($_texture, $_sampler, uv, max($_layer(), 0), level), $_present());
}
