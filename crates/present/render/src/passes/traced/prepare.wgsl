// Finds the points that are traced from, and carries the last result over to them.

@group(0) @binding(1) var depth: texture_2d<f32>;
@group(0) @binding(2) var back_depth: texture_2d<f32>;
@group(0) @binding(3) var normals: texture_2d<f32>;
@group(0) @binding(4) var motion: texture_2d<f32>;
@group(0) @binding(5) var last_color: texture_2d<f32>;
@group(0) @binding(6) var history: texture_2d_array<f32>;
@group(0) @binding(7) var points: texture_storage_2d<rgba32float, write>;
// The light that each point gave off in the last frame, and how much of that is its own.
@group(0) @binding(8) var lights: texture_storage_2d<rgba16float, write>;
// The last result, moved to where its surfaces are now.
@group(0) @binding(9) var before: texture_storage_2d_array<rgba16float, write>;

// Those of the four texels around `place` that were about `distance` away.
fn recall(id: vec2u, place: vec2f, distance: f32, tolerance: f32) {
    var sums = array<vec4f, 4>();
    var total = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let texel = floor(place) + vec2f(vec2i(tap & 1, tap >> 1u));
        let near = 1.0 - abs(texel - place);
        let at = vec2i(clamp(texel, vec2f(), texels - 1.0));
        let guide = textureLoad(history, at, GUIDE, 0);
        let weight = near.x * near.y;
        if weight > 0.01 && abs(guide.x - distance) < tolerance && all(vec2f(at) == texel) && view.history != 0.0 {
            sums[GUIDE] += guide * weight;
            sums[DIFFUSE] += textureLoad(history, at, DIFFUSE, 0) * weight;
            sums[BENT] += textureLoad(history, at, BENT, 0) * weight;
            sums[MIRRORED] += textureLoad(history, at, MIRRORED, 0) * weight;
            total += weight;
        }
    }
    let share = 1.0 / max(total, 1e-3);
    // In place of the distance: how many texels it has moved.
    textureStore(before, id, GUIDE, vec4f(length(place - vec2f(id)), sums[GUIDE].yzw * share));
    textureStore(before, id, DIFFUSE, sums[DIFFUSE] * share);
    textureStore(before, id, BENT, sums[BENT] * share);
    textureStore(before, id, MIRRORED, sums[MIRRORED] * share);
}

@compute @workgroup_size(8, 8)
fn prepare(@builtin(global_invocation_id) id: vec3u) {
    if !enter(id.xy, textureDimensions(points)) {
        return;
    }
    let pixel = min(vec2f(id.xy) * scale, view.size - 1.0) + 0.5;
    let surface = textureLoad(normals, vec2u(pixel), 0);
    let z = textureLoad(depth, vec2u(pixel), 0).x;
    let distance = distance_at(z);
    if z == 0.0 || distance >= NOWHERE {
        textureStore(points, id.xy, vec4f(NOWHERE, 0.0, 0.0, 0.0));
        return;
    }
    var thickness = 0.0;
    if has(BACKS) {
        let back = textureLoad(back_depth, vec2u(pixel), 0).x;
        thickness = select(max(distance_at(back) - distance, 0.0), 0.0, back == 0.0);
    }
    let stretched = max(length(surface.xyz), 1e-6);
    let normal = surface.xyz / stretched * view_axes();
    let packed = vec4f(distance, thickness, normal.xy / max(1.0 + normal.z, 1e-3));
    textureStore(points, id.xy, packed);

    // Jitter is no motion: following it would blur a still picture.
    let was = last_pixel(pixel, z) + view.jitter + textureLoad(motion, vec2u(pixel), 0).xy;
    if has(BOUNCE) || ray_quality() > 0u {
        let light = textureLoad(last_color, vec2u(clamp(was, vec2f(0.5), view.size - 0.5)), 0);
        let color = select(vec3f(), light.rgb / max(light.a, 0.05), view.history != 0.0);
        let own = saturate((stretched - 1.002) / max(dot(color, LUMA), 1e-4));
        textureStore(lights, id.xy, vec4f(min(color, vec3f(1000.0)), own));
    }
    let point = unpack_point(vec2i(id.xy), packed);
    let eye_space = view_axes() * point.position;
    let last_distance = select(distance, (view.last_clip_from_eye * vec4f(eye_space, 1.0)).w, view.perspective != 0.0);
    let slope = texel_width(point.position) / max(dot(normal, eye_from(point.position)), 0.1);
    recall(id.xy, (was - 0.5) / scale, last_distance, 2.0 * slope + abs(distance) * 0.01);
}
