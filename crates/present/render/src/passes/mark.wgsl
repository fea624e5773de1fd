// Marks the pixels of outlined instances.

struct Mark {
    number: u32,
    through: u32,
}

@group(0) @binding(1) var<storage> transforms: array<Transform>;
@group(0) @binding(2) var<uniform> chosen: Mark;
@group(0) @binding(3) var depths: texture_2d<f32>;
@group(0) @binding(4) var<storage> values: array<vec4f>;
@group(0) @binding(5) var<storage> levels: array<u32>;

// Without the frame's jitter, since the line is drawn after that has been averaged away.
@vertex
fn place(
    @builtin(vertex_index) vertex: u32,
    // A slot, and the level of detail of this mesh plus one, or 0.
    @location(0) instance: vec2u,
    @location(1) corner: vec3f,
) -> @builtin(position) vec4f {
    // #if LevelOfDetail
    if instance.y != 0u && levels[instance.x] != instance.y - 1u {
        return vec4f(2.0, 2.0, 0.0, 1.0);
    }
    // #end
    let posed = place_in_pose(instance.x, vertex, corner, false);
    let clip = view.clip_from_eye * vec4f(eye_from_model(transforms[instance.x]) * posed, 1.0);
    return vec4f(clip.xy - view.jitter / view.size * vec2f(2.0, -2.0) * clip.w, clip.zw);
}

@fragment
fn mark(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let nearest = (pixel.z + 2.0 * fwidth(pixel.z)) * 1.0005;
    if chosen.through == 0u && nearest < textureLoad(depths, vec2u(pixel.xy), 0).x {
        discard;
    }
    return vec4f(f32(chosen.number), 0.0, 0.0, 0.0);
}
