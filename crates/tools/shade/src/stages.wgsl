// What surrounds a game's functions. None of it is public.

// The instance that is being drawn, as `ids_of` gives it.
var<private> current_ids: vec3u;
var<private> current_stretch: vec2f;
// Its first rows of numbers, which the vertex stage hands on. On lavapipe, pixels outside a triangle read zeros from
// the table of values, which would spoil the derivatives of whatever is worked out from them.
var<private> current_numbers: array<vec4f, 4>;
var<private> current_front: bool = true;

// What goes from vertex to fragment, unless the game has a struct of its own.
struct Varyings {
    @invariant @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) model_position: vec3f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec4f,
    @location(4) uvs: vec4f,
    @location(5) color: vec4f,
}

fn enter_vertex(corner: Corner, given: vec3f, details: Details) -> Vertex {
    let normal = select(vec3f(), given, has(NORMALS));
    current_ids = ids_of(corner.instance);
    current_stretch = stretch_of(eye_from_instance(current_ids.x), normal, details.tangent.xyz);
    let row = current_ids.y;
    current_numbers = array(values[row], values[row + 1u], values[row + 2u], values[row + 3u]);
    let at = posed(corner, normal, details.tangent, false);
    return Vertex(at.position, at.normal, at.tangent, details.uvs.xy, details.uvs.zw, details.color);
}

fn varyings_of(in: Vertex) -> Varyings {
    let m = eye_from_instance(current_ids.x);
    let position = m * vec4f(in.position, 1.0);
    let normal = turned_normal(m, in.normal);
    let tangent = turned_tangent(m, in.tangent);
    return Varyings(clip_of(position), position, in.position, normal, tangent, vec4f(in.uv, in.uv1), in.color);
}

fn fragment_of(in: Varyings) -> Fragment {
    let normal = front_normal(in.position, in.normal, current_front);
    let frame = tangent_frame(in.position, normal, in.tangent, in.uvs.xy) * side_of(current_front);
    shaded.normal = frame[2];
    return Fragment(
        in.position + view.eye,
        in.model_position,
        frame[2],
        frame[0],
        frame[1],
        toward_eye(in.position),
        in.uvs.xy,
        in.uvs.zw,
        in.color,
        in.pixel.xy,
    );
}

fn metal_rough(surface: Surface, position: vec3f, curving: vec3f) -> MetalRough {
    let kept = saturate(vec3f(surface.metallic, surface.roughness, surface.occlusion));
    return MetalRough(position, unit(surface.normal), surface.color, kept.x, antialiased(kept.y, curving), kept.z);
}

fn finish_surface(surface: Surface, in: Varyings) -> vec4f {
    let base = metal_rough(surface, in.position, in.normal);
    return shade_point(Point(base, surface.emissive, surface.alpha, surface.alpha_cutoff), in.pixel.xy);
}

fn finish_color(color: vec4f) -> vec4f {
    cut_out(color.a, 0.5);
    return premultiplied(color.rgb, color.a);
}

// A slot with no texture reads as white.
fn slot_texel(map: Map, texel: vec4f) -> vec4f {
    return select(vec4f(1.0), map_channel(map.how, texel), map.how.x >= 0.0);
}

// Derivatives are taken before anything from the table of values touches the UVs.
fn sample_layer(maps: texture_2d_array<f32>, reader: sampler, map: Map, uvs: vec4f, layer: i32) -> vec4f {
    let m = map_matrix(map, current_stretch);
    let x = m * vec3f(map_set(map, dpdx(uvs)), 0.0);
    let y = m * vec3f(map_set(map, dpdy(uvs)), 0.0);
    let uv = m * vec3f(map_set(map, uvs), 1.0);
    return slot_texel(map, textureSampleGrad(maps, reader, uv, i32(map.how.x) + layer, x, y));
}

fn sample_layer_at(maps: texture_2d_array<f32>, reader: sampler, map: Map, uv: vec2f, layer: i32, level: f32) -> vec4f {
    let at = map_matrix(map, current_stretch) * vec3f(uv, 1.0);
    return slot_texel(map, textureSampleLevel(maps, reader, at, i32(map.how.x) + layer, level));
}
