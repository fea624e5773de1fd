// #if Shadows
// One square of the shadow atlas, and the way into it: `Map` in `shadows/maps.rs`.

struct ShadowMap {
    // In the world: the light's place, or the middle of a box.
    origin: vec3f,
    // The distance to the near plane, or 0 for parallel light.
    near: f32,
    // These two reach 1 at the map's edges; in perspective, at a distance of one.
    right: vec3f,
    // The metres that a texel covers, likewise.
    texel: f32,
    up: vec3f,
    // The filter's radius, in texels.
    softness: f32,
    // Towards the light.
    back: vec3f,
    // How far it goes on beyond `origin`.
    reach: f32,
    // In texels of the atlas.
    corner: vec2f,
    side: f32,
    // The layer of still casters. The next has those that move.
    layer: u32,
    bias: f32,
    contact: f32,
    // How many maps its light has.
    count: u32,
    // For a part of the environment, its solid angle and its light.
    spread: f32,
    power: vec3f,
    // How far ahead of an eye a sun's shadows start to fade.
    distance: f32,
}

// Parallel light has casters from this many times a map's reach away. Floats are finest at 0, where receivers are.
const CASTER_REACHES = 4096.0;

// `offset` leads from the map's origin. Depth is 1 at the light's end.
fn shadow_clip(map: ShadowMap, offset: vec3f) -> vec4f {
    let local = offset * mat3x3f(map.right, map.up, map.back);
    let parallel = vec2f((local.z / map.reach + 1.0) / CASTER_REACHES, 1.0);
    return vec4f(local.xy, select(parallel, vec2f(map.near, -local.z), map.near > 0.0));
}
// #end
