// Copies a spot's cookie into its layer.

@group(0) @binding(0) var<uniform> layer: u32;
@group(0) @binding(1) var pool: texture_2d_array<f32>;
@group(0) @binding(2) var clamped: sampler;
@group(0) @binding(3) var cookie: texture_storage_2d<rgba16float, write>;

// What is clear in a picture lets no light through.
@compute @workgroup_size(8, 8)
fn copy_cookie(@builtin(global_invocation_id) id: vec3u) {
    let width = 1.0 / f32(textureDimensions(cookie).x);
    let texel = textureSampleGrad(pool, clamped, (vec2f(id.xy) + 0.5) * width, layer, vec2f(width, 0.0), vec2f(0.0, width));
    textureStore(cookie, id.xy, vec4f(texel.rgb * texel.a, 1.0));
}
