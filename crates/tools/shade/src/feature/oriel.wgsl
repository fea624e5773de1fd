// The `oriel` module of a render feature. Every name declared here is public and kept for good; `docs/features.md`
// describes them. A name that a material's module also has means the same there.

// A vertex of a pass's `mesh`.
struct Vertex {
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(4) uv: vec2f,
    @location(5) color: vec4f,
}

fn data(index: u32) -> f32 {
    return select(0.0, feature_data[index], index < feature_running.data_length);
}

fn data_length() -> u32 {
    return feature_running.data_length;
}

fn seed() -> u32 {
    return feature_running.seed;
}

fn tick() -> u32 {
    return feature_running.tick;
}

fn delta() -> f32 {
    return feature_running.delta;
}

fn is_first_step() -> bool {
    return feature_running.is_first != 0u;
}

fn lag() -> f32 {
    return feature_running.lag;
}

fn this_round() -> u32 {
    return feature_round;
}

fn world_position(position: vec3f) -> vec3f {
    return (feature_running.place * vec4f(position, 1.0)).xyz;
}

fn earlier_world_position(position: vec3f) -> vec3f {
    return (feature_running.earlier * vec4f(position, 1.0)).xyz;
}

fn world_direction(direction: vec3f) -> vec3f {
    return (feature_running.place * vec4f(direction, 0.0)).xyz;
}

fn world_normal(normal: vec3f) -> vec3f {
    return unit((vec4f(normal, 0.0) * feature_running.inverse).xyz);
}

fn model_position(position: vec3f) -> vec3f {
    return (feature_running.inverse * vec4f(position, 1.0)).xyz;
}

fn model_direction(direction: vec3f) -> vec3f {
    return (feature_running.inverse * vec4f(direction, 0.0)).xyz;
}

fn clip_position(position: vec3f) -> vec4f {
    return project(world_position(position));
}

fn project(position: vec3f) -> vec4f {
    return view.clip_from_eye * vec4f(position - view.eye, 1.0);
}

fn time() -> f32 {
    return view.time;
}

fn eye_position() -> vec3f {
    return view.eye;
}

fn eye_axes() -> mat3x3f {
    return mat3x3f(view.right, view.up, view.back);
}

fn eye_direction(position: vec3f) -> vec3f {
    return toward_eye(position - view.eye);
}

fn distance_ahead(position: vec3f) -> f32 {
    return dot(view.eye - position, view.back);
}

fn picture_size() -> vec2f {
    return view.size;
}

fn picture_pixel(position: vec3f) -> vec2f {
    return pixel_of(position - view.eye).xy;
}

fn pixel_size(position: vec3f) -> f32 {
    return abs(pixel_width(position - view.eye));
}

fn to_sun() -> vec3f {
    return view.suns[0].toward;
}

fn surface_distance(pixel: vec2f) -> f32 {
    let depth = feature_depth(pixel);
    return select(1e30, distance_at(depth), depth > 0.0);
}

fn surface_position(pixel: vec2f) -> vec3f {
    return feature_surface(pixel) + view.eye;
}

fn surface_normal(pixel: vec2f) -> vec3f {
    let normal = unit(cross(feature_slope(pixel, vec2f(0.0, 1.0)), feature_slope(pixel, vec2f(1.0, 0.0))));
    return faceForward(normal, -toward_eye(feature_surface(pixel)), normal);
}

fn lighting(position: vec3f, normal: vec3f, color: vec3f, metallic: f32, roughness: f32, pixel: vec2f) -> vec3f {
    let surface = MetalRough(position - view.eye, unit(normal), color, saturate(metallic), saturate(roughness), 1.0);
    return reflected(surface, pixel);
}

fn through_air(color: vec4f, pixel: vec4f, is_covering: bool) -> vec4f {
    return fogged(color, pixel, is_covering);
}

fn picture(uv: vec2f) -> vec4f {
    return textureSampleLevel(feature_picture, feature_smoothly, uv, 0.0);
}
