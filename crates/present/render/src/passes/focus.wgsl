// Depth of field.

struct DepthOfField {
    distance: f32,
    f_stop: f32,
    // The largest radius, as a share of the picture's height.
    most_blur: f32,
}

@group(0) @binding(3) var<uniform> setting: DepthOfField;
@group(0) @binding(4) var depths: texture_2d<f32>;
@group(0) @binding(5) var levels: texture_2d<f32>;

// The height of the film, in metres.
const FILM = 0.024;
const TAPS = 80.0;

// The radius of a pixel's disc, in pixels, and its distance.
fn disc_at(pixel: vec2f) -> vec2f {
    let distance = distance_at(textureLoad(depths, vec2u(clamp(pixel, vec2f(), view.size - 1.0)), 0).x);
    let focal = 0.5 * FILM / view.half_size.y;
    let across = focal * focal / (setting.f_stop * max(setting.distance - focal, 1e-3)) * abs(1.0 - setting.distance / distance);
    return vec2f(min(0.5 * across / FILM, setting.most_blur) * view.size.y, distance);
}

// Gathers from a spiral that is densest in its middle. Each tap stands for an area, and counts if its disc reaches here.
@fragment
fn focus(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let own = disc_at(pixel.xy);
    let reach = max(setting.most_blur * view.size.y, 0.5);
    var total = 0.25 / max(own.x * own.x, 0.25);
    var sum = textureLoad(source, vec2u(pixel.xy), 0) * total;
    for (var tap = 0.5; tap < TAPS; tap += 1.0) {
        let radius = mix(0.5, reach, tap / TAPS);
        let at = pixel.xy + radius * vec2f(cos(tap * 2.3999632), sin(tap * 2.3999632));
        let disc = disc_at(at);
        let size = select(disc.x, min(disc.x, own.x), disc.y > own.y);
        let area = 2.0 * radius * (reach - 0.5) / TAPS;
        let weight = saturate((size - radius) * 2.0 + 0.5) * area / max(size * size, 0.25);
        if weight > 0.0 {
            sum += textureSampleLevel(levels, smoothly, at / view.size, 0.5 * log2(max(area * 1.5, 1.0))) * weight;
            total += weight;
        }
    }
    return sum / total;
}
