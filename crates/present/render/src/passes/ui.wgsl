// `Quad` in the frame's `ui.rs`.
struct Quad {
    rect: vec4f,
    clip: vec4f,
    source: vec4f,
    top: u32,
    bottom: u32,
    rim: u32,
    kind: u32,
    radius: f32,
    border: f32,
    blur: f32,
    clip_radius: f32,
}

struct Run {
    size: vec2u,
    first: u32,
    layer: u32,
}

const GLYPH = 1u;
const IMAGE = 2u;
const TEXELS = 3u;

@group(0) @binding(0) var<uniform> run: Run;
@group(0) @binding(1) var<storage> quads: array<Quad>;
@group(0) @binding(2) var<storage> glyphs: array<u32>;
@group(0) @binding(3) var images: texture_2d_array<f32>;
@group(0) @binding(4) var smoothly: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) quad: u32,
}

@vertex
fn corner(@builtin(vertex_index) vertex: u32) -> Corner {
    let index = run.first + vertex / 6u;
    let quad = quads[index];
    let low = max(floor(quad.rect.xy - quad.blur), quad.clip.xy);
    let high = max(low, min(ceil(quad.rect.zw + quad.blur), quad.clip.zw));
    let bit = 1u << (vertex % 6u);
    let pixel = select(low, high, (vec2u(0x32u, 0x2cu) & vec2u(bit)) != vec2u());
    return Corner(vec4f((pixel / vec2f(run.size) * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), index);
}

// How far a pixel is outside a rounded box.
fn outside(pixel: vec2f, rect: vec4f, wanted: f32) -> f32 {
    let reach = (rect.zw - rect.xy) / 2.0;
    let radius = min(wanted, min(reach.x, reach.y));
    let past = abs(pixel - rect.xy - reach) - reach + radius;
    return length(max(past, vec2f())) + min(max(past.x, past.y), 0.0) - radius;
}

fn covered(source: vec4f, at: vec2f) -> f32 {
    let texel = vec2u(clamp(at, vec2f(), source.xy - 1.0));
    let place = u32(source.z) + texel.y * u32(source.x) + texel.x;
    return unpack4x8unorm(glyphs[place / 4u])[place % 4u];
}

fn glyph(source: vec4f, share: vec2f) -> f32 {
    let at = share * source.xy - 0.5;
    let low = floor(at);
    let left = vec2f(covered(source, low), covered(source, low + vec2f(0.0, 1.0)));
    let right = vec2f(covered(source, low + vec2f(1.0, 0.0)), covered(source, low + 1.0));
    let column = mix(left, right, at.x - low.x);
    return mix(column.x, column.y, at.y - low.y);
}

fn image(quad: Quad, share: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(images));
    let part = quad.source * size.xyxy;
    let step = (part.zw - part.xy) / (quad.rect.zw - quad.rect.xy);
    // Texels beyond its part belong to another slice or sprite.
    var at = max(min(mix(part.xy, part.zw, share), part.zw - 0.5), part.xy + 0.5);
    var level = log2(max(max(step.x, step.y) * 0.75, 1.0));
    if quad.kind == TEXELS {
        at = floor(at) + 0.5;
        level = 0.0;
    }
    let texel = saturate(textureSampleLevel(images, smoothly, at / size, run.layer, level));
    return vec4f(encode(texel.rgb), 1.0) * texel.a;
}

fn premultiplied(packed: u32) -> vec4f {
    let color = unpack4x8unorm(packed);
    return vec4f(color.rgb, 1.0) * color.a;
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    let quad = quads[corner.quad];
    let pixel = corner.position.xy;
    let share = (pixel - quad.rect.xy) / (quad.rect.zw - quad.rect.xy);
    var color = mix(premultiplied(quad.top), premultiplied(quad.bottom), saturate(share.y));
    let edge = outside(pixel, quad.rect, quad.radius);
    if quad.kind == GLYPH {
        color *= glyph(quad.source, share);
    } else if quad.blur > 0.0 {
        color *= 1.0 - smoothstep(-quad.blur, quad.blur, edge);
    } else {
        if quad.kind >= IMAGE {
            color *= image(quad, share);
        }
        let rim = premultiplied(quad.rim) * saturate(edge + quad.border + 0.5);
        color = (rim + color * (1.0 - rim.a)) * saturate(0.5 - edge);
    }
    if quad.clip_radius > 0.0 {
        color *= saturate(0.5 - outside(pixel, quad.clip, quad.clip_radius));
    }
    return color;
}
