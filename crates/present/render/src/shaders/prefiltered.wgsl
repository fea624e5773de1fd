// How light from afar is stored: in a pair of cubes, blurred for a series of roughnesses. Step 0 is sharp, and each
// level after the first holds two more steps, one in each cube. The last step is irradiance over pi.

fn last_step(cubes: texture_cube_array<f32>) -> f32 {
    return 2.0 * f32(textureNumLevels(cubes) - 1u);
}

fn read_step(cubes: texture_cube_array<f32>, reader: sampler, pair: u32, direction: vec3f, step: f32) -> vec3f {
    return textureSampleLevel(cubes, reader, direction, pair * 2u + (u32(step) & 1u), ceil(step * 0.5)).rgb;
}

fn prefiltered(cubes: texture_cube_array<f32>, reader: sampler, pair: u32, direction: vec3f, roughness: f32) -> vec3f {
    // `roughness_of` in `prefilter.wgsl` is the inverse.
    let step = roughness * (1.7 - 0.7 * roughness) * last_step(cubes);
    let below = max(min(floor(step), last_step(cubes) - 1.0), 0.0);
    let sharper = read_step(cubes, reader, pair, direction, below);
    // A lobe's width grows with the square of its roughness, which matters next to a mirror.
    return mix(sharper, read_step(cubes, reader, pair, direction, below + 1.0), (step - below) * min(step, 1.0));
}

fn irradiance(cubes: texture_cube_array<f32>, reader: sampler, pair: u32, normal: vec3f) -> vec3f {
    return read_step(cubes, reader, pair, normal, last_step(cubes));
}

