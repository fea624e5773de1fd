// The vertex stage of a pass that draws every pixel.

struct Cover {
    @builtin(position) pixel: vec4f,
    // From 0 at the top left to 1.
    @location(0) uv: vec2f,
}

// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> Cover {
    let uv = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0;
    return Cover(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}
