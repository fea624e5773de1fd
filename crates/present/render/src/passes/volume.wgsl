// Volumetric fog, in cells of the frustum. VARIANT is 1 if it has a texture.

// The fields of the component.
struct Mist {
    range: f32,
    density: f32,
    falloff: f32,
    height: f32,
    color: vec3f,
    anisotropy: f32,
    centre: vec3f,
    ambient: f32,
    size: vec3f,
    is_bounded: f32,
    wind: vec3f,
}

@group(2) @binding(0) var<storage> mist: Mist;
// The light that each cell scatters to the eye, for each metre, and its density.
@group(2) @binding(1) var given_cells: texture_3d<f32>;
@group(2) @binding(2) var made_cells: texture_storage_3d<rgba16float, write>;
@group(2) @binding(3) var densities: texture_3d<f32>;
@group(2) @binding(4) var repeating: sampler;
@group(2) @binding(3) var next_history: texture_storage_3d<rgba16float, write>;

// Half floats hold thin fog only if it is measured over this many metres.
const SPAN = 16.0;

// `place` runs from 0 to 1 across, down and through the grid.
fn cell_position(place: vec3f) -> vec3f {
    let ahead = place.z * place.z * mist.range;
    let offset = lens_offset(place.xy * view.size) * mix(1.0, ahead, view.perspective);
    return view.right * offset.x + view.up * offset.y - view.back * ahead;
}

fn density_at(position: vec3f) -> f32 {
    var density = mist.density * exp(-mist.falloff * max(view.eye.y - mist.height + position.y, 0.0));
    let inside = (position - (mist.centre - view.eye)) / mist.size;
    if VARIANT == 1u {
        density *= max(textureSampleLevel(densities, repeating, inside + 0.5 - fract(mist.wind * view.time / mist.size), 0.0).r, 0.0);
    }
    return select(density, 0.0, mist.is_bounded != 0.0 && greatest(abs(inside)) > 0.5);
}

fn scattered(position: vec3f, pixel: vec2f) -> vec3f {
    let ray = -toward_eye(position);
    let ahead = environment_on(ray);
    let behind = environment_on(-ray);
    var sum = mix(behind, ahead, saturate(0.5 + 0.75 * mist.anisotropy)) * mist.ambient;
    // History would keep a NaN, which SwiftShader can give here: see `faces` in `prefilter.rs`.
    sum = select(vec3f(), sum, abs(sum) < vec3f(BRIGHTEST));
    for (var sun = 0u; sun < view.sun_count; sun++) {
        let light = sun_light(sun, position, vec3f());
        sum += light.illuminance * phase(dot(ray, light.toward), mist.anisotropy);
    }
    let near = lights_near(pixel, position);
    // A cell that holds a lamp has its mean light, not that of the point next to the lamp.
    let least = pixel_width(position) * view.size.y / f32(textureDimensions(made_cells).y) + 0.1;
    for (var nth = 0u; nth < near.y; nth++) {
        let slot = nth_light(near, nth);
        let light = local_light(slot, position, vec3f());
        let nearness = saturate(distance(local_lights[slot].position - view.eye, position) / least);
        sum += light.illuminance * (phase(dot(ray, light.toward), mist.anisotropy) * nearness * nearness);
    }
    return sum * mist.color;
}

// Lights one point of each cell, another in each frame, and blends that with the cell's past.
@compute @workgroup_size(4, 4, 4)
fn light_cells(@builtin(global_invocation_id) id: vec3u) {
    let size = vec3f(textureDimensions(made_cells));
    if any(vec3f(id) >= size) {
        return;
    }
    let dice = fract(noise(vec2f(id.xy)) * vec3f(7.0, 3.0, 1.0) + f32(id.z) * vec3f(0.754878, 0.56984, 0.0));
    let place = (vec3f(id) + clamp(dice, vec3f(0.01), vec3f(0.99))) / size;
    let position = cell_position(place);
    let density = density_at(position) * SPAN;
    var cell = vec4f(0.0, 0.0, 0.0, density);
    if density > 0.0 {
        cell = vec4f(min(scattered(position, place.xy * view.size) * density, vec3f(BRIGHTEST)), density);
    }

    let middle = cell_position((vec3f(id) + 0.5) / size);
    let clip = view.last_clip_from_eye * vec4f(middle, 1.0);
    let ahead = select(-dot(middle, view.back), clip.w, view.perspective != 0.0);
    let was = vec3f((pixel_of_clip(clip).xy + view.jitter) / view.size, sqrt(max(ahead / mist.range, 0.0)));
    if view.history != 0.0 && ahead > 0.0 && all(was == saturate(was)) {
        let past = textureSampleLevel(given_cells, clamped, was, 0.0);
        cell = mix(past, cell, max(1.0 / f32(view.frame + 1u), 0.1));
    }
    textureStore(made_cells, id, cell);
}

// Adds up each column from the eye outwards, by Beer's law within each cell.
@compute @workgroup_size(8, 8)
fn sum_cells(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(made_cells);
    if any(id.xy >= size.xy) {
        return;
    }
    let reach = length(ray_to(cell_position(vec3f((vec2f(id.xy) + 0.5) / vec2f(size.xy), 1.0))));
    // In the units in which a slice starts at the square of its number.
    let opening = view.air_start / mist.range * f32(size.z * size.z);
    var air = vec4f(0.0, 0.0, 0.0, 1.0);
    for (var slice = 0u; slice < size.z; slice++) {
        let cell = textureLoad(given_cells, vec3u(id.xy, slice), 0);
        let deep = clamp(f32((slice + 1u) * (slice + 1u)) - opening, 0.0, f32(2u * slice + 1u));
        let span = reach * deep / f32(size.z * size.z) / SPAN;
        let thickness = cell.a * span;
        let clear = exp(-thickness);
        let mean = select((1.0 - clear) / thickness, 1.0 - 0.5 * thickness, thickness < 0.01);
        air = vec4f(air.rgb + cell.rgb * (span * mean * air.a), air.a * clear);
        textureStore(made_cells, vec3u(id.xy, slice), min(air, vec4f(BRIGHTEST)));
        textureStore(next_history, vec3u(id.xy, slice), cell);
    }
}
