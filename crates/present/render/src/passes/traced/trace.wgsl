// One frame's noisy sums. Sixteen neighbouring texels take different samples, and `settle.wgsl` adds them up.

// The fields of `AmbientOcclusion` or `ScreenSpaceBounce`, and of `ScreenSpaceReflections`.
struct Occlusion {
    radius: f32,
    thickness: f32,
    strength: f32,
}

struct Rays {
    distance: f32,
    thickness: f32,
    max_roughness: f32,
}

@group(0) @binding(1) var<uniform> occlusion: Occlusion;
@group(0) @binding(2) var<uniform> rays: Rays;
@group(0) @binding(3) var points: texture_2d<f32>;
@group(0) @binding(4) var lights: texture_2d<f32>;
@group(0) @binding(5) var normals: texture_2d<f32>;
@group(0) @binding(6) var environment: texture_cube_array<f32>;
@group(0) @binding(7) var smoothly: sampler;
@group(0) @binding(8) var sums: texture_storage_2d_array<rgba16float, write>;

fn point_at(texel: vec2i) -> Point {
    return unpack_point(texel, textureLoad(points, texel, 0));
}

fn to_environment(direction: vec3f) -> vec3f {
    return ambient_direction(view_axes() * direction);
}

// Never 0, so that ratios of it are plain shares where there is no environment.
fn brightness(light: vec3f) -> f32 {
    return dot(light, LUMA) + 1e-4;
}

// The light on a matte surface that faces along each axis, and against it.
var<private> along_axes: vec3f;
var<private> against_axes: vec3f;

fn measure_axes() {
    for (var axis = 0; axis < 3; axis++) {
        let direction = to_environment(vec3f(vec3i(axis) == vec3i(0, 1, 2)));
        along_axes[axis] = brightness(irradiance(environment, smoothly, 0u, direction));
        against_axes[axis] = brightness(irradiance(environment, smoothly, 0u, -direction));
    }
}

fn light_facing(normal: vec3f) -> f32 {
    let ambient = dot(normal * normal, select(against_axes, along_axes, normal > vec3f())) * view.ambient_scale;
    let sun = max(dot(view_axes() * normal, view.suns[0].toward), 0.0) * dot(view.suns[0].illuminance, LUMA);
    return ambient + sun / PI + 1e-6;
}

// What comes back along a ray that ends at a texel. If it meets a side that the eye cannot see, that side is taken to
// be like the one in view, and lit as befits the way it faces.
fn light_from(texel: vec2i, there: Point, ray: vec3f, is_seen: bool) -> vec3f {
    let light = textureLoad(lights, texel, 0);
    let hidden = min(light_facing(-ray) / light_facing(there.normal), 1.0) * 0.8;
    return light.rgb * select(mix(hidden, 1.0, light.a), 1.0, is_seen);
}

@compute @workgroup_size(8, 8)
fn trace(@builtin(global_invocation_id) id: vec3u) {
    if !enter(id.xy, textureDimensions(points)) {
        return;
    }
    let here = point_at(vec2i(id.xy));
    if !is_there(here) {
        return;
    }
    // A Bayer matrix ranks the sixteen. Each frame shifts their samples by irrational steps.
    let mixed = id.x ^ id.y;
    let rank = ((mixed & 1u) << 3u) | ((id.y & 1u) << 2u) | (mixed & 2u) | ((id.y >> 1u) & 1u);
    let spread = vec4f((vec4u(rank) * vec4u(1u, 7u, 5u, 3u)) & vec4u(15u)) / 16.0;
    let dice = fract(spread + f32(view.frame % 256u + 1u) * vec4f(0.8566749, 0.7338919, 0.6287067, 0.5385973));
    if has(BOUNCE) || ray_quality() > 0u {
        measure_axes();
    }

    var swept = Swept();
    if sweep_quality() > 0u {
        swept = sweep(vec2f(id.xy), here, dice);
    }
    var shot = Shot();
    if ray_quality() > 0u {
        let roughness = textureLoad(normals, vec2u(min(vec2f(id.xy) * scale, view.size - 1.0)), 0).w;
        shot = shoot(here, roughness, dice);
    }
    textureStore(sums, id.xy, GUIDE, vec4f(swept.light, shot.light));
    textureStore(sums, id.xy, DIFFUSE, swept.bounce);
    textureStore(sums, id.xy, BENT, vec4f(view_axes() * swept.blocked.xyz, swept.blocked.w));
    textureStore(sums, id.xy, MIRRORED, shot.hits);
}

