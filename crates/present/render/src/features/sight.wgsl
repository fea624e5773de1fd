// Keeps a frame's view and depth, for the steps of the next.

@group(0) @binding(1) var<storage, read_write> kept: View;
@group(0) @binding(1) var depths: texture_2d<f32>;

// The next frame's steps read its depth by this, once the view's own uniform has moved on.
@compute @workgroup_size(1)
fn keep_view() {
    kept = view;
}

@fragment
fn copy_depth(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(depths, vec2u(pixel.xy), 0);
}
