// Meshes under the standard material. The `plain` entry points serve those with no map and no vertex colour, and
// pass less from vertex to fragment.

// The layout of `Resolved::standard`: a row of factors, two colours, then these maps. Layers add four rows of factors
// and three colours.
const BASE_COLOR_MAP = 0u;
const METALLIC_ROUGHNESS_MAP = 1u;
const NORMAL_MAP = 2u;
const OCCLUSION_MAP = 3u;
const EMISSIVE_MAP = 4u;

struct Factors {
    metallic: f32,
    roughness: f32,
    alpha_cutoff: f32,
    base_color: vec4f,
    emissive: vec3f,
}

@group(2) @binding(0) var base_color_maps: texture_2d_array<f32>;
@group(2) @binding(1) var base_color_sampler: sampler;
@group(2) @binding(2) var packed_maps: texture_2d_array<f32>;
@group(2) @binding(3) var packed_sampler: sampler;
@group(2) @binding(4) var normal_maps: texture_2d_array<f32>;
@group(2) @binding(5) var normal_sampler: sampler;
@group(2) @binding(6) var occlusion_maps: texture_2d_array<f32>;
@group(2) @binding(7) var occlusion_sampler: sampler;
@group(2) @binding(8) var emissive_maps: texture_2d_array<f32>;
@group(2) @binding(9) var emissive_sampler: sampler;

struct Plain {
    @invariant @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) ids: vec3u,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
}

struct Detailed {
    @invariant @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) ids: vec3u,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec4f,
    @location(4) color: vec4f,
    // Each map's UVs. Transforming them here costs less, and keeps their derivatives right at a triangle's edge on
    // lavapipe, where pixels outside the triangle read zeros from the table of values.
    @location(5) base_color_uv: vec2f,
    @location(6) metallic_roughness_uv: vec2f,
    @location(7) normal_uv: vec2f,
    @location(8) occlusion_uv: vec2f,
    @location(9) emissive_uv: vec2f,
    // For layers: both UV sets, and how the instance stretches U, V and a thickness.
    @location(10) uvs: vec4f,
    @location(11) @interpolate(flat) stretch: vec3f,
}

@vertex
fn vertex_depth(corner: Corner) -> @invariant @builtin(position) vec4f {
    return view.clip_from_eye * vec4f(eye_from_instance(corner.instance.x) * vec4f(corner.position, 1.0), 1.0);
}

fn place(corner: Corner, at: Posed) -> Plain {
    let m = eye_from_instance(corner.instance.x);
    let position = m * vec4f(at.position, 1.0);
    return Plain(clip_of(position), ids_of(corner.instance), position, turned_normal(m, at.normal));
}

@vertex
fn vertex_plain(corner: Corner, @location(2) normal: vec4f) -> Plain {
    return place(corner, posed(corner, normal.xyz, vec4f(), false));
}

fn map_row(ids: vec3u, which: u32) -> u32 {
    return ids.z + select(3u, 10u, has(LAYERED)) + which * 3u;
}

fn map_uv(ids: vec3u, which: u32, uvs: vec4f, stretch: vec2f) -> vec2f {
    if !has(which) {
        return vec2f();
    }
    let map = map_at(map_row(ids, which));
    return map_matrix(map, stretch) * vec3f(map_set(map, uvs), 1.0);
}

@vertex
fn vertex_detailed(corner: Corner, @location(2) normal: vec4f, details: Details) -> Detailed {
    let at = posed(corner, normal.xyz, details.tangent, false);
    let plain = place(corner, at);
    let m = eye_from_instance(corner.instance.x);
    let stretch = stretch_of(m, normal.xyz, details.tangent.xyz);
    return Detailed(
        plain.pixel,
        plain.ids,
        plain.position,
        plain.normal,
        turned_tangent(m, at.tangent),
        details.color,
        map_uv(plain.ids, BASE_COLOR_MAP, details.uvs, stretch),
        map_uv(plain.ids, METALLIC_ROUGHNESS_MAP, details.uvs, stretch),
        map_uv(plain.ids, NORMAL_MAP, details.uvs, stretch),
        map_uv(plain.ids, OCCLUSION_MAP, details.uvs, stretch),
        map_uv(plain.ids, EMISSIVE_MAP, details.uvs, stretch),
        details.uvs,
        vec3f(stretch, stretch_of(m, vec3f(), vec3f()).x),
    );
}

fn factors_of(ids: vec3u) -> Factors {
    let first = values[ids.y];
    let colors = ids.y + select(1u, 5u, has(LAYERED));
    return Factors(first.x, first.y, first.z, values[colors], values[colors + 1u].rgb);
}

fn point_of(position: vec3f, normal: vec3f, factors: Factors, occlusion: f32) -> Point {
    let surface = MetalRough(position, normal, factors.base_color.rgb, factors.metallic, factors.roughness, occlusion);
    return Point(surface, factors.emissive, factors.base_color.a, factors.alpha_cutoff);
}

fn plain_point(in: Plain, front: bool) -> Point {
    var factors = factors_of(in.ids);
    factors.roughness = antialiased(factors.roughness, in.normal);
    return point_of(in.position, front_normal(in.position, in.normal, front) * side_of(front), factors, 1.0);
}

@fragment
fn fragment_plain(in: Plain, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return sighted(shade_point(plain_point(in, front), in.pixel.xy), in.ids.x, in.pixel);
}

// A normal map gives its direction. Any other gives a factor, which its strength draws from white.
fn read_map(ids: vec3u, which: u32, uv: vec2f, maps: texture_2d_array<f32>, reader: sampler) -> vec4f {
    if !has(which) {
        return vec4f(1.0);
    }
    let how = values[map_row(ids, which) + 2u];
    let texel = map_channel(how, textureSample(maps, reader, uv, i32(how.x)));
    if which == NORMAL_MAP {
        return (texel * 2.0 - 1.0) * vec4f(how.yy, 1.0, 0.0);
    }
    return texel * how.y + (1.0 - how.y);
}

fn detailed_point(in: Detailed, front: bool) -> Point {
    var factors = factors_of(in.ids);
    factors.base_color *= read_map(in.ids, BASE_COLOR_MAP, in.base_color_uv, base_color_maps, base_color_sampler);
    if has(COLORS) {
        factors.base_color *= in.color;
    }
    let packed = read_map(in.ids, METALLIC_ROUGHNESS_MAP, in.metallic_roughness_uv, packed_maps, packed_sampler);
    factors.roughness *= packed.g;
    factors.metallic *= packed.b;
    factors.emissive *= read_map(in.ids, EMISSIVE_MAP, in.emissive_uv, emissive_maps, emissive_sampler).rgb;
    let open = read_map(in.ids, OCCLUSION_MAP, in.occlusion_uv, occlusion_maps, occlusion_sampler).r;

    let outer = front_normal(in.position, in.normal, front);
    var normal = outer * side_of(front);
    factors.roughness = antialiased(factors.roughness, in.normal);
    if has(NORMAL_MAP) {
        let bent = read_map(in.ids, NORMAL_MAP, in.normal_uv, normal_maps, normal_sampler).xyz;
        let mapped = unit(tangent_frame(in.position, outer, in.tangent, in.normal_uv) * bent) * side_of(front);
        normal = mirroring_above(mapped, normal, in.position);
    }
    return point_of(in.position, normal, factors, open);
}

@fragment
fn fragment_detailed(in: Detailed, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return sighted(shade_point(detailed_point(in, front), in.pixel.xy), in.ids.x, in.pixel);
}
