// Light that comes by way of the surroundings, exposed.

@group(1) @binding(0) var specular_cube: texture_cube<f32>;
@group(1) @binding(1) var irradiance_cube: texture_cube<f32>;
@group(1) @binding(2) var ambient_sampler: sampler;

struct Around {
    open: f32,
}

fn around_at(position: vec3f, normal: vec3f, pixel: vec2f, occlusion: f32) -> Around {
    return Around(select(occlusion, 1.0, lit_with(SKY_SHADOWS)));
}

fn ambient_along(position: vec3f, direction: vec3f, roughness: f32) -> vec3f {
    let level = roughness * (2.0 - roughness) * (view.ambient_levels - 1.0);
    return textureSampleLevel(specular_cube, ambient_sampler, ambient_direction(direction), level).rgb * view.ambient_scale;
}

fn ambient_diffuse(at: Around, normal: vec3f, color: vec3f, sky: vec3f) -> vec3f {
    let matte = textureSampleLevel(irradiance_cube, ambient_sampler, ambient_direction(normal), 0.0).rgb;
    return matte * sky * (view.ambient_scale * at.open);
}

fn ambient_specular(at: Around, normal: vec3f, to_eye: vec3f, roughness: f32, is_base: bool, sky: vec3f) -> vec3f {
    // A rough lobe leans from the mirror direction towards the normal.
    let direction = mix(reflect(-to_eye, normal), normal, roughness * roughness * roughness * roughness);
    return ambient_along(vec3f(), direction, roughness) * sky * at.open;
}
