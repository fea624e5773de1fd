// Between pixels, depths and eye space, for passes that read a view's own picture.

// How far ahead of the eye a depth is.
fn distance_at(depth: f32) -> f32 {
    let range = view.far - view.near;
    return select(view.far - depth * range, view.near * (view.far / (depth * range + view.near)), view.perspective != 0.0);
}

fn position_at(pixel: vec2f, depth: f32) -> vec3f {
    let distance = distance_at(depth);
    let offset = lens_offset(pixel) * mix(1.0, distance, view.perspective);
    return view.right * offset.x + view.up * offset.y - view.back * distance;
}

fn pixel_of_clip(clip: vec4f) -> vec3f {
    let point = clip.xyz / max(clip.w, 1e-9);
    return vec3f((point.xy * vec2f(0.5, -0.5) + 0.5) * view.size, point.z);
}

// A position's pixel and depth.
fn pixel_of(position: vec3f) -> vec3f {
    return pixel_of_clip(view.clip_from_eye * vec4f(position, 1.0));
}

// Where a surface that stood still was in the last frame, had that had no jitter.
fn last_pixel(pixel: vec2f, depth: f32) -> vec2f {
    return pixel_of_clip(view.last_clip_from_eye * vec4f(position_at(pixel, depth), 1.0)).xy;
}

// From 0 to 1, and evenly spread among neighbours and over frames: Jimenez's gradient, turned by the golden ratio.
fn noise(pixel: vec2f) -> f32 {
    let gradient = fract(52.9829189 * fract(dot(floor(pixel), vec2f(0.06711056, 0.00583715))));
    return fract(gradient + f32(view.frame % 1024u) * 0.618034);
}
