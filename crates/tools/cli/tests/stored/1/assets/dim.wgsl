@fragment
fn fragment(@location(0) uv: vec2f) -> @location(0) vec4f {
    return oriel::picture(uv) * feature::share;
}
