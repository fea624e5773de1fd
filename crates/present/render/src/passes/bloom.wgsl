// Spreads a share of the light over its surroundings.

struct Bloom {
    intensity: f32,
    spread: f32,
    threshold: f32,
}

@group(0) @binding(3) var<uniform> setting: Bloom;
@group(0) @binding(4) var glow: texture_2d<f32>;

fn above_threshold(light: vec3f) -> vec3f {
    let peak = max(light.r, max(light.g, light.b));
    return light * saturate(1.0 - setting.threshold / max(peak, 1e-6));
}

// Jimenez's thirteen taps, which do not flicker as a small light crosses texels.
fn halved(uv: vec2f, is_first: bool) -> vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    var sum = vec3f();
    for (var nth = 0; nth < 25; nth += 2) {
        let offset = vec2f(vec2i(nth % 5, nth / 5) - 2);
        let light = source_at(uv + offset * texel).rgb;
        let far = abs(offset) * 0.5;
        let weight = select(1.0 / (8.0 * (1.0 + far.x) * (1.0 + far.y)), 0.125, far.x == 0.5);
        sum += select(light, above_threshold(light), is_first) * weight;
    }
    return vec4f(sum, 1.0);
}

fn doubled(smaller: texture_2d<f32>, uv: vec2f) -> vec3f {
    let texel = 1.0 / vec2f(textureDimensions(smaller));
    var sum = vec3f();
    for (var nth = 0; nth < 4; nth++) {
        sum += textureSampleLevel(smaller, smoothly, uv + (vec2f(vec2i(nth % 2, nth / 2)) - 0.5) * texel, 0.0).rgb;
    }
    return sum * 0.25;
}

@fragment
fn gather(@location(0) uv: vec2f) -> @location(0) vec4f {
    return halved(uv, true);
}

@fragment
fn shrink(@location(0) uv: vec2f) -> @location(0) vec4f {
    return halved(uv, false);
}

// Each level passes a share of its light on to the wider ones. Those under a 256th of the picture across pass all.
@fragment
fn grow(@location(0) uv: vec2f) -> @location(0) vec4f {
    let size = textureDimensions(source);
    return vec4f(doubled(source, uv), select(setting.spread, 1.0, min(size.x, size.y) > 256u));
}

@fragment
fn bloom(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let light = textureLoad(source, vec2u(pixel.xy), 0);
    return vec4f(light.rgb + (doubled(glow, uv) - above_threshold(light.rgb)) * setting.intensity, light.a);
}
