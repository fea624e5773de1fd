// The air between the eye and a surface. A `vec4f` of it holds the exposed light that it adds, and the share that it
// lets through. No branch may depend on the uniforms here: see `USAGE` in `effects.rs`.

// Bits of LIGHTING.
const FOG = 20u;
const VOLUMETRIC_FOG = 21u;

// #if Fog VolumetricFog
// The share of scattered light, for each steradian, that turns by an angle of this cosine (Henyey and Greenstein).
fn phase(cosine: f32, anisotropy: f32) -> f32 {
    let spread = 1.0 + anisotropy * (anisotropy - 2.0 * cosine);
    return (1.0 - anisotropy * anisotropy) / (4.0 * PI * spread * sqrt(spread));
}

// From where the eye's ray starts to a position.
fn ray_to(position: vec3f) -> vec3f {
    return select(view.back * dot(position, view.back), position, view.perspective != 0.0);
}
// #end

// #if Fog
// The fields of the component.
struct Fog {
    color: vec3f,
    density: f32,
    glow: vec3f,
    falloff: f32,
    height: f32,
    start: f32,
    anisotropy: f32,
    sky: f32,
}

@group(1) @binding(7) var<uniform> fog: Fog;

// Beer's law, over a density that falls exponentially with height.
fn through_fog(position: vec3f) -> vec4f {
    let ray = ray_to(position);
    let direction = ray / max(length(ray), 1e-9);
    let opening = view.air_start / max(-dot(direction, view.back), 1e-9);
    let span = max(length(ray) - max(fog.start, opening), 0.0);
    let end = view.eye.y - fog.height + position.y;
    let rise = abs(direction.y * span * fog.falloff);
    let densest = exp(min(-fog.falloff * min(end, end - direction.y * span), 40.0));
    let mean = select((1.0 - exp(-rise)) / rise, 1.0 - 0.5 * rise, rise < 0.01);
    let clear = exp(-fog.density * densest * mean * span);

    var light = from_environment(vec3f(direction.x, abs(direction.y) + 0.1, direction.z), 0.5);
    for (var sun = 0u; sun < view.sun_count; sun++) {
        light += view.suns[sun].illuminance * phase(dot(direction, view.suns[sun].toward), fog.anisotropy);
    }
    return vec4f((light * fog.color + fog.glow * view.exposure) * (1.0 - clear), clear);
}
// #end

// #if VolumetricFog
// Each cell holds the air from the eye to its far side. Cells grow deeper with the square of their number.
@group(1) @binding(4) var fog_cells: texture_3d<f32>;
// The first field of the component is its range.
@group(1) @binding(8) var<uniform> fog_range: vec4f;

fn through_cells(position: vec3f, pixel: vec2f) -> vec4f {
    let size = vec3f(textureDimensions(fog_cells));
    let slices = sqrt(saturate(-dot(position, view.back) / fog_range.x)) * size.z;
    // Between two far sides, the air grows with depth and not with its root.
    let whole = floor(slices);
    let cell = whole + (slices * slices - whole * whole) / (2.0 * whole + 1.0);
    let place = clamp(vec3f(pixel / view.size * size.xy, cell - 0.5), vec3f(0.5), size - 0.5) / size;
    return mix(vec4f(0.0, 0.0, 0.0, 1.0), textureSampleLevel(fog_cells, ambient_sampler, place, 0.0), saturate(cell));
}
// #end

// `share` is how much of the plain fog counts.
fn air_before(position: vec3f, pixel: vec2f, share: f32) -> vec4f {
    var air = vec4f(0.0, 0.0, 0.0, 1.0);
    // #if Fog
    if lit_with(FOG) {
        air = mix(air, through_fog(position), share);
    }
    // #end
    // #if VolumetricFog
    if lit_with(VOLUMETRIC_FOG) {
        let near = through_cells(position, pixel);
        air = air * near.a + vec4f(near.rgb, 0.0);
    }
    // #end
    return air;
}

// #if Fog VolumetricFog
// Fogs premultiplied light. What adds to the picture, or multiplies it, only fades: the fog is in that picture already.
fn fogged(color: vec4f, pixel: vec4f, is_covering: bool) -> vec4f {
    let air = air_before(position_at(pixel.xy, pixel.z), pixel.xy, 1.0);
    return select(color * air.a, vec4f(min(color.rgb * air.a + air.rgb * color.a, vec3f(BRIGHTEST)), color.a), is_covering);
}
// #end

// #if material AreaLight
// What reaches a point of the picture's light from behind it, since that point is fogged again.
fn unfogged(light: vec4f, position: vec3f) -> vec4f {
    let air = air_before(position, picture_place(position) * view.size, 1.0);
    return max(light - vec4f(air.rgb, 1.0 - air.a), vec4f()) / max(air.a, 0.01);
}
// #end
