// Copies how far ahead each opaque surface is.

@group(0) @binding(1) var depths: texture_2d<f32>;

// As four bytes, since its binding is also that of a picture that is filtered.
@fragment
fn copy_distance(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return unpack4x8unorm(bitcast<u32>(distance_at(textureLoad(depths, vec2u(pixel.xy), 0).x)));
}
