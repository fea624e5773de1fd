// How far surfaces have moved across the picture by themselves.

@group(0) @binding(1) var<storage> transforms: array<Transform>;
@group(0) @binding(2) var<storage> last_transforms: array<Transform>;
@group(0) @binding(3) var<storage> values: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> remembered: array<Transform>;

struct Moved {
    @invariant @builtin(position) pixel: vec4f,
    // Where it is and where it was, both as the last frame would show them.
    @location(0) now: vec4f,
    @location(1) then: vec4f,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, @location(0) instance: vec2u, @location(1) corner: vec3f) -> Moved {
    let now = vec4f(eye_from_model(transforms[instance.x]) * place_in_pose(instance.x, vertex, corner, false), 1.0);
    let then = vec4f(eye_from_model(last_transforms[instance.x]) * place_in_pose(instance.x, vertex, corner, true), 1.0);
    return Moved(view.clip_from_eye * now, view.last_clip_from_eye * now, view.last_clip_from_eye * then);
}

@fragment
fn moved(in: Moved) -> @location(0) vec4f {
    let pixels = pixel_of_clip(in.then).xy - pixel_of_clip(in.now).xy;
    // The rounds of an exact frame are of one moment, though a pose still holds the one before it.
    return vec4f(clamp(pixels, -view.size, view.size) * view.history * (1.0 - view.still), 0.0, 0.0);
}

@compute @workgroup_size(256)
fn remember(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&remembered) {
        remembered[id.x] = transforms[id.x];
    }
}
