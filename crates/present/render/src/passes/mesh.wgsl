// Meshes under the standard material. The `plain` entry points serve those with no map and no vertex colour, and
// pass less from vertex to fragment.

// The bits of `Style::variant`. The first five say which maps there are.
override VARIANT: u32 = 0u;
const BASE_COLOR_MAP = 0u;
const METALLIC_ROUGHNESS_MAP = 1u;
const NORMAL_MAP = 2u;
const OCCLUSION_MAP = 3u;
const EMISSIVE_MAP = 4u;
const MASK = 5u;
const BLEND = 6u;
const DOUBLE_SIDED = 7u;
const MIRRORED = 8u;
const UNLIT = 9u;
const COLORS = 10u;
const NORMALS = 11u;
const TANGENTS = 12u;

fn has(bit: u32) -> bool {
    return ((VARIANT >> bit) & 1u) != 0u;
}

// Where a map is, and the rows of its UV transform.
struct Map {
    u: vec3f,
    layer: u32,
    v: vec3f,
    uv_set: u32,
}

struct Factors {
    base_color: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
}

struct Material {
    factors: Factors,
    maps: array<Map, 5>,
}

@group(0) @binding(1) var<storage> transforms: array<Transform>;
@group(0) @binding(2) var<storage> materials: array<Material>;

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

struct Vertex {
    // A slot and a material.
    @location(0) instance: vec2u,
    @location(1) position: vec3f,
}

struct Plain {
    @invariant @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) material: u32,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
}

struct Detailed {
    @invariant @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) material: u32,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec4f,
    @location(4) color: vec4f,
    // Each map's UVs. Transforming them here costs less, and keeps their derivatives right at a triangle's edge on
    // lavapipe, where pixels outside the triangle read zeros from the table of materials.
    @location(5) base_color_uv: vec2f,
    @location(6) metallic_roughness_uv: vec2f,
    @location(7) normal_uv: vec2f,
    @location(8) occlusion_uv: vec2f,
    @location(9) emissive_uv: vec2f,
}

fn handedness() -> f32 {
    return select(1.0, -1.0, has(MIRRORED));
}

fn unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-37));
}

fn place(vertex: Vertex, normal: vec3f) -> Plain {
    let m = eye_from_model(transforms[vertex.instance.x]);
    let position = m * vec4f(vertex.position, 1.0);
    // Cofactors keep a normal upright under any scale and shear.
    let turned = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * normal;
    return Plain(view.clip_from_eye * vec4f(position, 1.0), vertex.instance.y, position, unit(turned) * handedness());
}

@vertex
fn vertex_depth(vertex: Vertex) -> @invariant @builtin(position) vec4f {
    return place(vertex, vec3f()).pixel;
}

@vertex
fn vertex_plain(vertex: Vertex, @location(2) normal: vec4f) -> Plain {
    return place(vertex, normal.xyz);
}

fn map_uv(material: u32, which: u32, uvs: vec4f) -> vec2f {
    if !has(which) {
        return vec2f();
    }
    let map = materials[material].maps[which];
    let uv = vec3f(select(uvs.xy, uvs.zw, map.uv_set != 0u), 1.0);
    return vec2f(dot(map.u, uv), dot(map.v, uv));
}

@vertex
fn vertex_detailed(
    vertex: Vertex,
    @location(2) normal: vec4f,
    @location(3) tangent: vec4f,
    @location(4) uvs: vec4f,
    @location(5) color: vec4f,
) -> Detailed {
    let plain = place(vertex, normal.xyz);
    let along = unit(eye_from_model(transforms[vertex.instance.x]) * vec4f(tangent.xyz, 0.0));
    return Detailed(
        plain.pixel,
        plain.material,
        plain.position,
        plain.normal,
        vec4f(along, tangent.w * handedness()),
        color,
        map_uv(plain.material, BASE_COLOR_MAP, uvs),
        map_uv(plain.material, METALLIC_ROUGHNESS_MAP, uvs),
        map_uv(plain.material, NORMAL_MAP, uvs),
        map_uv(plain.material, OCCLUSION_MAP, uvs),
        map_uv(plain.material, EMISSIVE_MAP, uvs),
    );
}

// The normal of a surface's front. Without normals, it is the triangle's own.
fn front_normal(position: vec3f, normal: vec3f, front: bool) -> vec3f {
    if has(NORMALS) {
        return unit(normal);
    }
    return unit(cross(unit(dpdy(position)), unit(dpdx(position)))) * select(-1.0, 1.0, front);
}

fn shade(pixel: vec2f, position: vec3f, normal: vec3f, front: bool, factors: Factors, occlusion: f32) -> vec4f {
    if has(MASK) && factors.base_color.a < factors.alpha_cutoff {
        discard;
    }
    var light = factors.base_color.rgb;
    if !has(UNLIT) {
        let facing = select(normal, -normal, has(DOUBLE_SIDED) && !front);
        let surface = Surface(position, facing, light, factors.metallic, factors.roughness, occlusion);
        light = reflected(surface, pixel) + factors.emissive;
    }
    let alpha = select(1.0, saturate(factors.base_color.a), has(BLEND));
    return vec4f(min(light, vec3f(BRIGHTEST)) * alpha, alpha);
}

@fragment
fn fragment_plain(in: Plain, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let normal = front_normal(in.position, in.normal, front);
    return shade(in.pixel.xy, in.position, normal, front, materials[in.material].factors, 1.0);
}

fn read_map(material: u32, which: u32, uv: vec2f, maps: texture_2d_array<f32>, how: sampler) -> vec4f {
    if !has(which) {
        return vec4f(1.0);
    }
    return textureSample(maps, how, uv, materials[material].maps[which].layer);
}

// Tangent, bitangent and normal. Without tangents, they follow the normal map's UVs across the screen.
fn tangent_frame(in: Detailed, normal: vec3f) -> mat3x3f {
    var along = in.tangent;
    if !has(TANGENTS) {
        let x = dpdx(in.normal_uv);
        let y = dpdy(in.normal_uv);
        let across = dpdx(in.position);
        let down = dpdy(in.position);
        let turn = select(-1.0, 1.0, x.x * y.y >= x.y * y.x);
        along = vec4f(unit(across * y.y - down * x.y), dot(cross(unit(down), unit(across)), normal)) * turn;
    }
    let tangent = unit(along.xyz - normal * dot(normal, along.xyz));
    return mat3x3f(tangent, cross(normal, tangent) * select(-1.0, 1.0, along.w >= 0.0), normal);
}

@fragment
fn fragment_detailed(in: Detailed, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let id = in.material;
    var factors = materials[id].factors;
    factors.base_color *= read_map(id, BASE_COLOR_MAP, in.base_color_uv, base_color_maps, base_color_sampler);
    if has(COLORS) {
        factors.base_color *= in.color;
    }
    let packed = read_map(id, METALLIC_ROUGHNESS_MAP, in.metallic_roughness_uv, packed_maps, packed_sampler);
    factors.roughness *= packed.g;
    factors.metallic *= packed.b;
    factors.emissive *= read_map(id, EMISSIVE_MAP, in.emissive_uv, emissive_maps, emissive_sampler).rgb;
    let open = read_map(id, OCCLUSION_MAP, in.occlusion_uv, occlusion_maps, occlusion_sampler).r;

    var normal = front_normal(in.position, in.normal, front);
    if has(NORMAL_MAP) {
        let bent = read_map(id, NORMAL_MAP, in.normal_uv, normal_maps, normal_sampler).xyz * 2.0 - 1.0;
        normal = unit(tangent_frame(in, normal) * vec3f(bent.xy * factors.normal_scale, bent.z));
    }
    return shade(in.pixel.xy, in.position, normal, front, factors, mix(1.0, open, factors.occlusion_strength));
}
