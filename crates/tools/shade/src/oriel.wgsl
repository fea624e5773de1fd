// The `oriel` module. Every name declared here is public and kept for good; `docs/materials.md` describes them.
// A struct may gain members, so a game cannot call its constructor.

// A vertex, in the mesh's own space.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
    uv1: vec2f,
    color: vec4f,
}

// A point of a surface, in the world.
struct Fragment {
    position: vec3f,
    model_position: vec3f,
    normal: vec3f,
    tangent: vec3f,
    bitangent: vec3f,
    to_eye: vec3f,
    uv: vec2f,
    uv1: vec2f,
    color: vec4f,
    pixel: vec2f,
}

// What the standard lighting needs to know of that point.
struct Surface {
    color: vec3f,
    alpha: f32,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal: vec3f,
    emissive: vec3f,
    occlusion: f32,
}

fn default_surface(in: Fragment) -> Surface {
    return Surface(in.color.rgb * 0.8, in.color.a, 0.5, 0.0, 0.5, in.normal, vec3f(), 1.0);
}

fn lit(in: Fragment, surface: Surface) -> vec3f {
    return reflected(metal_rough(surface, in.position - view.eye, in.normal), in.pixel) + surface.emissive;
}

fn time() -> f32 {
    return view.time;
}

fn eye_position() -> vec3f {
    return view.eye;
}

fn picture_size() -> vec2f {
    return view.size;
}

fn to_sun() -> vec3f {
    return view.suns[0].toward;
}

fn is_front() -> bool {
    return current_front;
}

fn world_position(position: vec3f) -> vec3f {
    return eye_from_instance(current_ids.x) * vec4f(position, 1.0) + view.eye;
}

fn world_normal(normal: vec3f) -> vec3f {
    return turned_normal(eye_from_instance(current_ids.x), normal);
}

fn model_position(position: vec3f) -> vec3f {
    let m = eye_from_instance(current_ids.x);
    return (position - view.eye - m[3]) * cofactors(m) / dot(cross(m[0], m[1]), m[2]);
}

fn clip_position(position: vec3f) -> vec4f {
    return clip_of(eye_from_instance(current_ids.x) * vec4f(position, 1.0));
}
