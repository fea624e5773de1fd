// Draws a line round marked pixels.

struct Line {
    color: vec4f,
    width: f32,
    // The width of the widest of all.
    widest: f32,
}

@group(0) @binding(3) var<uniform> lines: array<Line, 256>;
@group(0) @binding(4) var rows: texture_2d<f32>;

// The mark whose line reaches farthest past a pixel, among those along one axis, and its distance.
fn nearest(marks: texture_2d<f32>, pixel: vec2f, axis: vec2f) -> vec2f {
    let reach = ceil(lines[0].widest);
    var best = vec2f();
    var margin = -1.0;
    for (var step = -reach; step <= reach; step += 1.0) {
        let mark = textureLoad(marks, vec2u(clamp(pixel + axis * step, vec2f(), view.size - 0.5)), 0).xy;
        let distance = length(vec2f(mark.y, step));
        if mark.x > 0.0 {
            if distance == 0.0 {
                return mark;
            }
            let past = lines[u32(mark.x) - 1u].width - distance;
            best = select(best, vec2f(mark.x, distance), past > margin);
            margin = max(margin, past);
        }
    }
    return best;
}

@fragment
fn along_rows(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(nearest(source, pixel.xy, vec2f(1.0, 0.0)), 0.0, 0.0);
}

@fragment
fn outline(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let under = textureLoad(source, vec2u(pixel.xy), 0);
    let mark = nearest(rows, pixel.xy, vec2f(0.0, 1.0));
    if mark.y == 0.0 {
        return under;
    }
    let line = lines[u32(mark.x) - 1u];
    return mix(under, vec4f(encode(saturate(line.color.rgb)), 1.0), saturate(line.width + 1.0 - mark.y) * saturate(line.color.a));
}
