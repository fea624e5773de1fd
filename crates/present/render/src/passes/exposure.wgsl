// Meters the picture, and adapts its exposure.

struct AutoExposure {
    compensation: f32,
    least: f32,
    most: f32,
    // The seconds that it takes to get used to more light, and to less.
    to_bright: f32,
    to_dark: f32,
}

// An EV100, as `meter` writes it and as `expose` reads it.
@group(0) @binding(3) var<storage, read_write> adapting: f32;
@group(0) @binding(3) var<storage> adapted: f32;
@group(0) @binding(4) var<uniform> setting: AutoExposure;

const GREY = 0.18;
// The histogram has eight bins to a stop, and starts this many stops under white.
const DARKEST = 16.0;
const BINS = 256u;

var<workgroup> bins: array<atomic<u32>, BINS>;

fn camera_ev() -> f32 {
    return -log2(1.2 * view.exposure);
}

@compute @workgroup_size(16, 16)
fn meter(@builtin(local_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    for (var nth = 0u; nth < 64u; nth++) {
        let uv = (vec2f(id.xy * 8u + vec2u(nth % 8u, nth / 8u)) + 0.5) / 128.0;
        let light = source_at(uv);
        // The background is not light. The middle counts for most, as in a camera.
        let weight = u32(saturate(light.a) * (16.0 - 24.0 * dot(uv - 0.5, uv - 0.5)));
        let stops = log2(max(luminance(light.rgb) / max(light.a, 1e-3), 1e-9)) + DARKEST;
        atomicAdd(&bins[u32(clamp(stops * 8.0 + 0.5, 0.0, f32(BINS - 1u)))], weight);
    }
    workgroupBarrier();
    if lane != 0u {
        return;
    }
    var total = 0.0;
    for (var bin = 0u; bin < BINS; bin++) {
        total += f32(atomicLoad(&bins[bin]));
    }
    // The mean leaves out the darkest three tenths and the brightest twentieth: shadows and lamps.
    let counted = vec2f(0.3, 0.95) * total;
    var below = 0.0;
    var sum = 0.0;
    for (var bin = 0u; bin < BINS; bin++) {
        let above = below + f32(atomicLoad(&bins[bin]));
        sum += max(min(above, counted.y) - max(below, counted.x), 0.0) * (f32(bin) / 8.0 - DARKEST);
        below = above;
    }
    let last = select(camera_ev(), adapting, view.history != 0.0);
    var goal = last;
    if total > 0.0 {
        goal = camera_ev() + sum / (counted.y - counted.x) - log2(GREY) - setting.compensation;
    }
    goal = min(max(goal, setting.least), setting.most);
    let seconds = select(setting.to_dark, setting.to_bright, goal > last);
    let is_instant = view.history == 0.0 || view.still != 0.0 || seconds <= 0.0;
    adapting = mix(goal, last, select(exp(-view.delta / max(seconds, 1e-6)), 0.0, is_instant));
}

@fragment
fn expose(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let light = textureLoad(source, vec2u(pixel.xy), 0);
    return vec4f(min(light.rgb * exp2(camera_ev() - adapted), vec3f(BRIGHTEST)), light.a);
}
