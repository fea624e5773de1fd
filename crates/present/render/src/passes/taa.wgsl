// Blends a frame with those before it.

@group(0) @binding(3) var past: texture_2d<f32>;
@group(0) @binding(4) var depths: texture_2d<f32>;
@group(0) @binding(5) var motion: texture_2d<f32>;

// The share of a new frame where nothing moves, and where the picture moves fast.
const LEAST_NEW = 0.07;
const MOST_NEW = 0.25;

// Luma and two chromas of light that is squeezed below 1, so that one bright sample cannot outweigh the rest.
fn squeezed(light: vec4f) -> vec4f {
    let c = light.rgb / (1.0 + max(light.r, max(light.g, light.b)));
    return vec4f(c.r + 2.0 * c.g + c.b, 2.0 * (c.r - c.b), 2.0 * c.g - c.r - c.b, 4.0 * light.a) * 0.25;
}

fn released(it: vec4f) -> vec4f {
    let c = max(vec3f(it.x + it.y - it.z, it.x + it.z, it.x - it.y - it.z), vec3f());
    return vec4f(min(c / max(1.0 - max(c.r, max(c.g, c.b)), 1e-5), vec3f(BRIGHTEST)), it.a);
}

// Some GPUs cut a half float's digits off, which would darken a long mean.
fn nearest_half(light: vec4f) -> vec4f {
    return bitcast<vec4f>((bitcast<vec4u>(light) + 0x1000u) & vec4u(0xffffe000u));
}

fn past_tap(x: f32, y: f32) -> vec4f {
    return textureSampleLevel(past, smoothly, vec2f(x, y), 0.0);
}

// A Catmull-Rom spline without its corners, which keeps history sharp however often it is moved.
fn past_at(pixel: vec2f) -> vec4f {
    let base = floor(pixel - 0.5) + 0.5;
    let t = pixel - base;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = t * t * (0.5 * t - 0.5);
    let inner = 1.0 - before - after;
    let low = (base - 1.0) / view.size;
    let high = (base + 2.0) / view.size;
    let middle = (base + t * (0.5 + t * (2.0 - 1.5 * t)) / inner) / view.size;
    let row = past_tap(low.x, middle.y) * before.x + past_tap(middle.x, middle.y) * inner.x + past_tap(high.x, middle.y) * after.x;
    let column = past_tap(middle.x, low.y) * before.y + past_tap(middle.x, high.y) * after.y;
    return max((row * inner.y + column * inner.x) / (inner.y + (1.0 - inner.y) * inner.x), vec4f());
}

@fragment
fn taa(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let here = vec2i(pixel.xy);
    let now = textureLoad(source, here, 0);
    if view.history == 0.0 {
        return now;
    }
    if view.still != 0.0 {
        return nearest_half(mix(textureLoad(past, here, 0), now, 1.0 / f32(view.frame + 1u)));
    }

    var low = vec4f(1.0);
    var high = vec4f(-1.0);
    var sum = vec4f();
    var squares = vec4f();
    var nearest = here;
    var depth = -1.0;
    for (var nth = 0; nth < 9; nth++) {
        let at = clamp(here + vec2i(nth % 3, nth / 3) - 1, vec2i(), vec2i(view.size) - 1);
        let color = squeezed(textureLoad(source, at, 0));
        low = min(low, color);
        high = max(high, color);
        sum += color;
        squares += color * color;
        let there = textureLoad(depths, at, 0).x;
        nearest = select(nearest, at, there > depth);
        depth = max(depth, there);
    }
    // An edge moves with what is in front of it.
    let middle = vec2f(nearest) + 0.5;
    let moved = last_pixel(middle, depth) - (middle - view.jitter) + textureLoad(motion, nearest, 0).xy;
    let then = pixel.xy + moved;
    if !(all(then > vec2f()) && all(then < view.size)) {
        return now;
    }
    let speed = saturate(length(moved) / 4.0);
    let mean = sum / 9.0;
    let reach = sqrt(max(squares / 9.0 - mean * mean, vec4f())) * mix(3.0, 1.0, speed);
    let held = min(max(squeezed(past_at(then)), max(low, mean - reach)), min(high, mean + reach));
    return nearest_half(released(mix(held, squeezed(now), mix(LEAST_NEW, MOST_NEW, speed))));
}
