// The last texel of `source` that covers a pixel.
@group(0) @binding(0) var<uniform> last: vec2u;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var reduced: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn reduce(@builtin(global_invocation_id) id: vec3u) {
    let low = id.xy * 2u;
    if any(low > last) {
        return;
    }
    let high = min(low + 1u, last);
    let top = min(textureLoad(source, low, 0).x, textureLoad(source, vec2u(high.x, low.y), 0).x);
    let bottom = min(textureLoad(source, vec2u(low.x, high.y), 0).x, textureLoad(source, high, 0).x);
    textureStore(reduced, id.xy, vec4f(min(top, bottom)));
}
