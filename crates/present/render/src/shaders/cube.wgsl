// What kernels that fill a cube share.

@group(0) @binding(0) var baked: texture_storage_2d_array<rgba16float, write>;

// The point of the cube from -1 to 1 that is at `uv` on a face.
fn cube_point(face: u32, uv: vec2f) -> vec3f {
    let p = uv * 2.0 - 1.0;
    let side = 1.0 - 2.0 * f32(face % 2u);
    let x = vec3f(side, -p.y, -p.x * side);
    let y = vec3f(p.x, side, p.y * side);
    let z = vec3f(p.x * side, -p.y, side);
    return select(select(z, y, face < 4u), x, face < 2u);
}
