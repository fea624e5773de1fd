// #if material
// Meshes whose standard material has layers. `Layer::ALL` lists the parameters that are read here, in their order.

// For each map of a layer, four bits: its binding plus one, or 0. Maps that are in one array share a binding.
override FIRST_ROUTES: u32 = 0u;
override LAST_ROUTES: u32 = 0u;

const SPECULAR_MAP = 0u;
const SPECULAR_COLOR_MAP = 1u;
const CLEARCOAT_MAP = 2u;
const CLEARCOAT_ROUGHNESS_MAP = 3u;
const CLEARCOAT_NORMAL_MAP = 4u;
const SHEEN_COLOR_MAP = 5u;
const SHEEN_ROUGHNESS_MAP = 6u;
const TRANSMISSION_MAP = 7u;
const THICKNESS_MAP = 8u;
const IRIDESCENCE_MAP = 9u;
const IRIDESCENCE_THICKNESS_MAP = 10u;
const ANISOTROPY_MAP = 11u;

@group(2) @binding(10) var sixth_maps: texture_2d_array<f32>;
@group(2) @binding(11) var sixth_sampler: sampler;
@group(2) @binding(12) var seventh_maps: texture_2d_array<f32>;
@group(2) @binding(13) var seventh_sampler: sampler;
@group(2) @binding(14) var eighth_maps: texture_2d_array<f32>;
@group(2) @binding(15) var eighth_sampler: sampler;

// A fragment's UV sets with their derivatives, which are taken before the table of values touches them.
struct Sheet {
    ids: vec3u,
    stretch: vec2f,
    uvs: mat3x4f,
}

fn route_of(which: u32) -> u32 {
    return (select(FIRST_ROUTES, LAST_ROUTES, which >= 8u) >> (which % 8u * 4u)) & 15u;
}

// `blank` is what a slot with no texture reads as, and what a map's strength draws it from.
fn layer_map(sheet: Sheet, which: u32, blank: vec4f) -> vec4f {
    if route_of(which) == 0u {
        return blank;
    }
    let map = map_at(map_row(sheet.ids, EMISSIVE_MAP + 1u + which));
    let m = map_matrix(map, sheet.stretch);
    let uv = m * vec3f(map_set(map, sheet.uvs[0]), 1.0);
    let x = m * vec3f(map_set(map, sheet.uvs[1]), 0.0);
    let y = m * vec3f(map_set(map, sheet.uvs[2]), 0.0);
    let layer = i32(map.how.x);
    var texel: vec4f;
    switch route_of(which) {
        case 1u: { texel = textureSampleGrad(base_color_maps, base_color_sampler, uv, layer, x, y); }
        case 2u: { texel = textureSampleGrad(packed_maps, packed_sampler, uv, layer, x, y); }
        case 3u: { texel = textureSampleGrad(normal_maps, normal_sampler, uv, layer, x, y); }
        case 4u: { texel = textureSampleGrad(occlusion_maps, occlusion_sampler, uv, layer, x, y); }
        case 5u: { texel = textureSampleGrad(emissive_maps, emissive_sampler, uv, layer, x, y); }
        case 6u: { texel = textureSampleGrad(sixth_maps, sixth_sampler, uv, layer, x, y); }
        case 7u: { texel = textureSampleGrad(seventh_maps, seventh_sampler, uv, layer, x, y); }
        default: { texel = textureSampleGrad(eighth_maps, eighth_sampler, uv, layer, x, y); }
    }
    // Some layers read alpha, so one chosen channel stands for all four.
    texel = select(texel, map_channel(map.how, texel).rrrr, map.how.z >= 0.0);
    return mix(blank, texel, vec4f(map.how.yy, select(map.how.y, 1.0, which == CLEARCOAT_NORMAL_MAP), map.how.y));
}

@fragment
fn fragment_layered(in: Detailed, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    var point = detailed_point(in, front);
    let sheet = Sheet(in.ids, in.stretch.xy, mat3x4f(in.uvs, dpdx(in.uvs), dpdy(in.uvs)));
    let normal = front_normal(in.position, in.normal, front);
    let frame = tangent_frame(in.position, normal, in.tangent, in.uvs.xy) * side_of(front);
    let white = vec4f(1.0);
    // `ior`, then each layer's numbers, then the colours after the base's two.
    let ior = values[in.ids.y].w;
    let a = values[in.ids.y + 1u];
    let b = values[in.ids.y + 2u];
    let c = values[in.ids.y + 3u];
    let d = values[in.ids.y + 4u];

    layers.ior = ior;
    layers.specular = a.x * layer_map(sheet, SPECULAR_MAP, white).a;
    layers.specular_color = values[in.ids.y + 7u].rgb * layer_map(sheet, SPECULAR_COLOR_MAP, white).rgb;
    layers.coat = a.y * layer_map(sheet, CLEARCOAT_MAP, white).r;
    layers.coat_roughness = antialiased(a.z * layer_map(sheet, CLEARCOAT_ROUGHNESS_MAP, white).g, in.normal);
    let bent = layer_map(sheet, CLEARCOAT_NORMAL_MAP, vec4f(0.5, 0.5, 1.0, 1.0)).xyz * 2.0 - 1.0;
    layers.coat_normal = mirroring_above(unit(frame * bent), frame[2], in.position);
    layers.sheen = values[in.ids.y + 8u].rgb * layer_map(sheet, SHEEN_COLOR_MAP, white).rgb;
    layers.sheen_roughness = a.w * layer_map(sheet, SHEEN_ROUGHNESS_MAP, white).a;
    layers.transmission = b.x * layer_map(sheet, TRANSMISSION_MAP, white).r;
    layers.thickness = b.y * layer_map(sheet, THICKNESS_MAP, white).g * in.stretch.z;
    layers.unabsorbed = vec3f(1.0);
    if has_layer(VOLUME) && b.z > 0.0 {
        layers.unabsorbed = pow(clamp(values[in.ids.y + 9u].rgb, vec3f(1e-6), vec3f(1.0)), vec3f(layers.thickness / b.z));
    }
    layers.film = b.w * layer_map(sheet, IRIDESCENCE_MAP, white).r;
    layers.film_ior = c.x;
    layers.film_nanometres = mix(c.y, c.z, layer_map(sheet, IRIDESCENCE_THICKNESS_MAP, white).g);
    let brushed = layer_map(sheet, ANISOTROPY_MAP, vec4f(1.0, 0.5, 1.0, 1.0));
    layers.anisotropy = c.w * brushed.b;
    layers.grain = frame * vec3f(mat2x2f(cos(d.x), sin(d.x), -sin(d.x), cos(d.x)) * (brushed.xy * 2.0 - 1.0), 0.0);

    if has_layer(TRANSMISSION) {
        let tint = dot(point.surface.color * layers.unabsorbed, vec3f(0.2126, 0.7152, 0.0722));
        clarity = tint * layers.transmission * (1.0 - point.surface.metallic) * (1.0 - DIELECTRIC_F0);
    }
    if has_layer(CLEARCOAT) {
        let nv = saturate(dot(layers.coat_normal, toward_eye(in.position)));
        point.emissive *= 1.0 - layers.coat * mix(DIELECTRIC_F0, 1.0, fifth(1.0 - nv));
    }
    let color = shade_point(point, in.pixel.xy);
    if has_layer(CLEARCOAT) {
        shaded.normal = layers.coat_normal;
        shaded.roughness = layers.coat_roughness;
    }
    return sighted(color, in.ids.x, in.pixel);
}
// #end
