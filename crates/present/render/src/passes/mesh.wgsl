// Meshes under the standard material. The `plain` entry points serve those with no map and no vertex colour, and
// pass less from vertex to fragment.

// The layout of `Resolved::standard`: three rows of numbers, then these maps.
const NUMBER_ROWS = 3u;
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

@group(1) @binding(0) var base_color_maps: texture_2d_array<f32>;
@group(1) @binding(1) var base_color_sampler: sampler;
@group(1) @binding(2) var packed_maps: texture_2d_array<f32>;
@group(1) @binding(3) var packed_sampler: sampler;
@group(1) @binding(4) var normal_maps: texture_2d_array<f32>;
@group(1) @binding(5) var normal_sampler: sampler;
@group(1) @binding(6) var occlusion_maps: texture_2d_array<f32>;
@group(1) @binding(7) var occlusion_sampler: sampler;
@group(1) @binding(8) var emissive_maps: texture_2d_array<f32>;
@group(1) @binding(9) var emissive_sampler: sampler;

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
}

@vertex
fn vertex_depth(corner: Corner) -> @invariant @builtin(position) vec4f {
    return clip_of(eye_from_instance(corner.instance.x) * vec4f(corner.position, 1.0));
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
    return ids.z + NUMBER_ROWS + which * 3u;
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
    );
}

fn factors_of(ids: vec3u) -> Factors {
    let first = values[ids.y];
    return Factors(first.x, first.y, first.z, values[ids.y + 1u], values[ids.y + 2u].rgb);
}

fn shade_factors(pixel: vec2f, position: vec3f, normal: vec3f, factors: Factors, occlusion: f32) -> vec4f {
    let surface = MetalRough(position, normal, factors.base_color.rgb, factors.metallic, factors.roughness, occlusion);
    return shade(surface, factors.emissive, factors.base_color.a, factors.alpha_cutoff, pixel);
}

@fragment
fn fragment_plain(in: Plain, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let normal = front_normal(in.position, in.normal, front) * side_of(front);
    return sighted(shade_factors(in.pixel.xy, in.position, normal, factors_of(in.ids), 1.0), in.ids.x, in.pixel.z);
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

@fragment
fn fragment_detailed(in: Detailed, @builtin(front_facing) front: bool) -> @location(0) vec4f {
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

    var normal = front_normal(in.position, in.normal, front);
    if has(NORMAL_MAP) {
        let bent = read_map(in.ids, NORMAL_MAP, in.normal_uv, normal_maps, normal_sampler).xyz;
        normal = unit(tangent_frame(in.position, normal, in.tangent, in.normal_uv) * bent);
    }
    let color = shade_factors(in.pixel.xy, in.position, normal * side_of(front), factors, open);
    return sighted(color, in.ids.x, in.pixel.z);
}
