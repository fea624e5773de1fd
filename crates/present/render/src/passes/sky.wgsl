// Fills the pixels that no surface covers.

@fragment
fn sky(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let offset = lens_offset(pixel.xy) * view.perspective;
    let direction = normalize(view.right * offset.x + view.up * offset.y - view.back);
    return vec4f(min(surroundings(ambient_direction(direction)) * view.ambient_scale, vec3f(BRIGHTEST)), 1.0);
}

@fragment
fn nothing() -> @location(0) vec4f {
    return vec4f();
}
