// What every material's program shares: the standard one in `mesh.wgsl`, and a game's, which `oriel-shade` composes.

// The bits of `Style::variant`. The first eight say which maps there are.
override VARIANT: u32 = 0u;
const MASK = 8u;
const BLEND = 9u;
const BACK_FACES = 10u;
const MIRRORED = 11u;
const UNLIT = 12u;
const COLORS = 13u;
const NORMALS = 14u;
const TANGENTS = 15u;
const OWN_VALUES = 16u;
const DEFORMED = 17u;
// It is drawn into a shadow map.
const CASTER = 19u;
// Its values have the layout of `Declaration::layered`.
const LAYERED = 20u;
// It adds to the picture or multiplies it, and covers nothing.
const TINTS = 21u;
// From this bit on: 0 for colour, 1 for a sample of a survey, or 2 plus the `Cover` that such a sample is marked with,
// or `PREPASS`.
const SURVEY = 24u;
const PREPASS = 5u;

fn has(bit: u32) -> bool {
    return ((VARIANT >> bit) & 1u) != 0u;
}

@group(0) @binding(1) var<storage> transforms: array<Transform>;
// `Values` in `values.rs` says what these two hold.
@group(0) @binding(2) var<storage> values: array<vec4f>;
@group(0) @binding(5) var<storage> own_values: array<u32>;

struct Corner {
    // A slot, and the first row of its material.
    @location(0) instance: vec2u,
    @location(1) position: vec3f,
    @builtin(vertex_index) vertex: u32,
}

struct Details {
    @location(3) tangent: vec4f,
    @location(4) uvs: vec4f,
    @location(5) color: vec4f,
}

// The rows of a texture slot.
struct Map {
    // The first row of its UV transform, then its UV set.
    u: vec4f,
    // The second, then 1 if it has a physical size.
    v: vec4f,
    // Its layer, or -1 if it has no texture; its strength; its channel, or -1 for all.
    how: vec4f,
}

// An instance's slot, the first row of its numbers, and the first row of its material.
fn ids_of(instance: vec2u) -> vec3u {
    if has(OWN_VALUES) && instance.x < arrayLength(&own_values) {
        for (var row = own_values[instance.x]; row != 0u; row = u32(values[row - 1u].y)) {
            if u32(values[row - 1u].x) == instance.y {
                return vec3u(instance.x, row, instance.y);
            }
        }
    }
    return instance.xyy;
}

fn handedness() -> f32 {
    return select(1.0, -1.0, has(MIRRORED));
}

fn eye_from_instance(slot: u32) -> mat4x3f {
    return eye_from_model(transforms[slot]);
}

fn posed(corner: Corner, normal: vec3f, tangent: vec4f, last: bool) -> Posed {
    let rest = Posed(corner.position, normal, tangent);
    if !has(DEFORMED) {
        return rest;
    }
    let at = in_pose(corner.instance.x, corner.vertex, rest, last);
    return Posed(at.position, unit(at.normal), vec4f(unit(at.tangent.xyz), at.tangent.w));
}

fn cofactors(m: mat4x3f) -> mat3x3f {
    return mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// Cofactors keep a normal upright under any scale and shear.
fn turned_normal(m: mat4x3f, normal: vec3f) -> vec3f {
    return unit(cofactors(m) * normal) * handedness();
}

fn turned_tangent(m: mat4x3f, tangent: vec4f) -> vec4f {
    return vec4f(unit(m * vec4f(tangent.xyz, 0.0)), tangent.w * handedness());
}

fn clip_of(position: vec3f) -> vec4f {
    // #if Shadows
    if has(CASTER) {
        return shadow_clip(cast_into, position + (view.eye - cast_into.origin));
    }
    // #end
    return view.clip_from_eye * vec4f(position, 1.0);
}

// How much an instance stretches its mesh along U and V.
fn stretch_of(m: mat4x3f, normal: vec3f, tangent: vec3f) -> vec2f {
    if dot(tangent, tangent) < 0.25 {
        return vec2f((length(m[0]) + length(m[1]) + length(m[2])) / 3.0);
    }
    return vec2f(length(m * vec4f(tangent, 0.0)), length(m * vec4f(cross(normal, tangent), 0.0)));
}

fn map_at(row: u32) -> Map {
    return Map(values[row], values[row + 1u], values[row + 2u]);
}

// From a mesh's UVs to a texture's.
fn map_matrix(map: Map, stretch: vec2f) -> mat3x2f {
    let by = select(vec2f(1.0), stretch, map.v.w != 0.0);
    return mat3x2f(vec2f(map.u.x, map.v.x) * by.x, vec2f(map.u.y, map.v.y) * by.y, vec2f(map.u.z, map.v.z));
}

fn map_set(map: Map, uvs: vec4f) -> vec2f {
    return select(uvs.xy, uvs.zw, map.u.w != 0.0);
}

fn map_channel(how: vec4f, texel: vec4f) -> vec4f {
    let one = dot(texel, vec4f(vec4f(how.z) == vec4f(0.0, 1.0, 2.0, 3.0)));
    return select(texel, vec4f(vec3f(one), 1.0), how.z >= 0.0);
}

// The normal of a surface's front. Without normals, it is the triangle's own.
fn front_normal(position: vec3f, normal: vec3f, front: bool) -> vec3f {
    if has(NORMALS) {
        return unit(normal);
    }
    return unit(cross(unit(dpdy(position)), unit(dpdx(position)))) * select(-1.0, 1.0, front);
}

// A back face is lit from its own side.
fn side_of(front: bool) -> f32 {
    return select(1.0, -1.0, has(BACK_FACES) && !front);
}

// Tangent, bitangent and normal. Without tangents, they follow `uv` across the screen.
fn tangent_frame(position: vec3f, normal: vec3f, given: vec4f, uv: vec2f) -> mat3x3f {
    var along = given;
    if !has(TANGENTS) {
        let x = dpdx(uv);
        let y = dpdy(uv);
        let across = dpdx(position);
        let down = dpdy(position);
        let turn = select(-1.0, 1.0, x.x * y.y >= x.y * y.x);
        along = vec4f(unit(across * y.y - down * x.y), dot(cross(unit(down), unit(across)), normal)) * turn;
    }
    let tangent = unit(along.xyz - normal * dot(normal, along.xyz));
    return mat3x3f(tangent, cross(normal, tangent) * select(-1.0, 1.0, along.w >= 0.0), normal);
}

// A mapped normal, turned back until what it mirrors is above the surface, where light can come from (Keller and
// others, 2017). `flat` is the normal without the map.
fn mirroring_above(mapped: vec3f, flat: vec3f, position: vec3f) -> vec3f {
    let to_eye = toward_eye(position);
    let ray = reflect(-to_eye, mapped);
    let under = min(0.9 * dot(to_eye, flat), 0.02) - dot(ray, flat);
    return select(mapped, unit(to_eye + unit(ray + flat * under)), under > 0.0 && dot(to_eye, flat) > 0.0);
}

// Widens a lobe by how far the normal turns within a pixel, so that highlights on what is small or far do not sparkle.
// The jittered rounds of an exact frame each stand for a small part of the pixel.
fn antialiased(roughness: f32, normal: vec3f) -> f32 {
    let part = select(1.0, 0.25, view.still != 0.0 && any(view.jitter != vec2f()));
    let x = dpdx(unit(normal)) * part;
    let y = dpdy(unit(normal)) * part;
    let alpha = roughness * roughness;
    // A curve that is too slight to sparkle leaves a mirror sharp.
    let variance = clamp((dot(x, x) + dot(y, y)) / 12.0 - 2e-5, 0.0, 0.18);
    return sqrt(sqrt(min(alpha * alpha + variance, 1.0)));
}

fn cut_out(alpha: f32, cutoff: f32) {
    if has(MASK) && alpha < cutoff {
        discard;
    }
}

fn premultiplied(light: vec3f, alpha: f32) -> vec4f {
    let coverage = select(1.0, saturate(alpha), has(BLEND));
    return vec4f(clamp(light, vec3f(), vec3f(BRIGHTEST)) * coverage, coverage);
}

// All that a fragment is shaded from.
struct Point {
    surface: MetalRough,
    emissive: vec3f,
    alpha: f32,
    cutoff: f32,
}

// The surface that this fragment was lit as.
var<private> shaded = MetalRough(vec3f(), vec3f(), vec3f(), 0.0, 1.0, 1.0);
// The share of light that passes through it.
var<private> clarity = 0.0;
// The light of its own that it gave.
var<private> shaded_glow: vec3f;

fn shade_point(point: Point, pixel: vec2f) -> vec4f {
    cut_out(point.alpha, point.cutoff);
    // #if Shadows
    if has(CASTER) {
        // Frosted glass scatters a lamp's beam, but passes on as much of the light from all round.
        let straight = select(saturate(1.0 - 3.0 * point.surface.roughness), 1.0, cast_into.spread > 0.0);
        let_through(1.0 - select(1.0, point.alpha, has(BLEND)) * (1.0 - clarity * straight), pixel);
    }
    // #end
    shaded = point.surface;
    shaded_glow = select(point.emissive, point.surface.color, has(UNLIT));
    if has(UNLIT) || has(CASTER) {
        return premultiplied(point.surface.color, point.alpha);
    }
    return premultiplied(reflected(point.surface, pixel) + point.emissive, point.alpha);
}

// What a fragment writes: its colour through the air or, in a survey, a `Sample`.
fn sighted(color: vec4f, slot: u32, pixel: vec4f) -> vec4f {
    let survey = VARIANT >> SURVEY;
    if survey == 0u {
        // #if Fog VolumetricFog
        if lit_with(FOG) || lit_with(VOLUMETRIC_FOG) {
            return fogged(color, pixel, !has(TINTS));
        }
        // #end
        return color;
    }
    if survey == PREPASS {
        return vec4f(shaded.normal * (1.0 + clamp(dot(shaded_glow, LUMA), 0.0, 1000.0)), shaded.roughness);
    }
    let light = max(color.r, max(color.g, color.b));
    if has(BLEND) && max(light, color.a) < 1.0 / 255.0 {
        discard;
    }
    let detail = select(survey - 2u, pack4x8unorm(vec4f(shaded.normal * 0.5 + 0.5, 0.0)), survey == 1u);
    return vec4f(f32(slot + 1u), pixel.z, f32(detail), light);
}
