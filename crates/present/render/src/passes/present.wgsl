// Twice the `Ground`, plus 1 if left and right change places.
override VARIANT: u32;
const DISPLAY = 0u;
const COLOR = 1u;

@group(0) @binding(1) var picture: texture_2d<f32>;

@fragment
fn present(@location(0) uv: vec2f) -> @location(0) vec4f {
    let place = vec2f(select(uv.x, 1.0 - uv.x, VARIANT % 2u == 1u), uv.y);
    let texel = textureLoad(picture, vec2u(place * view.size), 0);
    if VARIANT / 2u == DISPLAY {
        return texel;
    }
    if VARIANT / 2u == COLOR {
        return vec4f(decode(texel.rgb / max(texel.a, 1e-6)), texel.a);
    }
    let behind = saturate(view.background.a) * saturate(1.0 - texel.a);
    let alpha = texel.a + behind;
    return vec4f(min((texel.rgb + view.background.rgb * behind) / max(alpha, 1e-3), vec3f(BRIGHTEST)), alpha);
}
