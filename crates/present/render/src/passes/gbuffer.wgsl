// A point of the standard material in four words: its colour; its normal; its roughness, metalness, occlusion and
// kind; and its own light. All zeros is no point.

const LIT_KIND = 1u;
const UNLIT_KIND = 2u;
const COLOR_STEPS = vec3f(2047.0, 2047.0, 1023.0);
const FACTOR_STEPS = vec3f(16383.0, 255.0, 255.0);

// Folds the lower half of an octahedron out to the corners of a square, and back.
fn folded(flat: vec2f, is_lower: bool) -> vec2f {
    return select(flat, (1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f()), is_lower);
}

fn pack_point(point: Point) -> vec4u {
    cut_out(point.alpha, point.cutoff);
    let surface = point.surface;
    let color = vec3u(sqrt(saturate(surface.color)) * COLOR_STEPS + 0.5);
    let normal = surface.normal / max(dot(abs(surface.normal), vec3f(1.0)), 1e-9);
    let factors = vec3u(saturate(vec3f(surface.roughness, surface.metallic, surface.occlusion)) * FACTOR_STEPS + 0.5);
    // Three numbers of nine bits share an exponent.
    let own = clamp(select(point.emissive, surface.color, has(UNLIT)), vec3f(), vec3f(BRIGHTEST));
    let exponent = ceil(log2(max(greatest(own), 1e-4)));
    let light = vec3u(min(own * exp2(-exponent), vec3f(1.0)) * 511.0 + 0.5);
    return vec4u(
        color.r | (color.g << 11u) | (color.b << 22u),
        pack2x16snorm(folded(normal.xy, normal.z < 0.0)),
        factors.x | (factors.y << 14u) | (factors.z << 22u) | (select(LIT_KIND, UNLIT_KIND, has(UNLIT)) << 30u),
        light.r | (light.g << 9u) | (light.b << 18u) | (u32(exponent + 15.0) << 27u),
    );
}

fn unpack_point(words: vec4u, position: vec3f) -> Point {
    let root = vec3f((words.xxx >> vec3u(0u, 11u, 22u)) & vec3u(COLOR_STEPS)) / COLOR_STEPS;
    let flat = unpack2x16snorm(words.y);
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    let factors = vec3f((words.zzz >> vec3u(0u, 14u, 22u)) & vec3u(FACTOR_STEPS)) / FACTOR_STEPS;
    let own = vec3f((words.www >> vec3u(0u, 9u, 18u)) & vec3u(511u)) * (exp2(f32(words.w >> 27u) - 15.0) / 511.0);
    let surface = MetalRough(position, unit(vec3f(folded(flat, z < 0.0), z)), root * root, factors.y, factors.x, factors.z);
    return Point(surface, own, 1.0, 0.0);
}

@fragment
fn store_plain(in: Plain, @builtin(front_facing) front: bool) -> @location(0) vec4u {
    return pack_point(plain_point(in, front));
}

@fragment
fn store_detailed(in: Detailed, @builtin(front_facing) front: bool) -> @location(0) vec4u {
    return pack_point(detailed_point(in, front));
}

@group(2) @binding(0) var gbuffer: texture_2d<u32>;
@group(2) @binding(1) var gbuffer_depth: texture_2d<f32>;

// Lights each point as a forward fragment would or, in the variant for the prepass, describes it as one would.
@fragment
fn shade_stored(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let words = textureLoad(gbuffer, vec2u(pixel.xy), 0);
    if words.z == 0u {
        return vec4f();
    }
    let depth = textureLoad(gbuffer_depth, vec2u(pixel.xy), 0).x;
    let point = unpack_point(words, position_at(pixel.xy, depth));
    var color = vec4f(point.emissive, 1.0);
    shaded = point.surface;
    shaded_glow = point.emissive;
    if (words.z >> 30u) == LIT_KIND {
        color = shade_point(point, pixel.xy);
    }
    return sighted(color, 0u, vec4f(pixel.xy, depth, 1.0));
}
