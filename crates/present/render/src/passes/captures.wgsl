// Puts what an eye saw into a cube.

@group(0) @binding(1) var seen: texture_2d<f32>;
@group(0) @binding(2) var environment: texture_cube_array<f32>;
@group(0) @binding(3) var smoothly: sampler;

struct Shot {
    // Where the eye's right and down are.
    right: vec3f,
    face: u32,
    down: vec3f,
    // The environment's exposed luminance.
    scale: f32,
    // The cosine and sine of its rotation.
    turn: vec2f,
}

@group(0) @binding(4) var<uniform> shot: Shot;
@group(0) @binding(1) var whole: texture_2d_array<f32>;

// The environment shows where nothing was drawn, whether or not it is the cameras' background.
@compute @workgroup_size(8, 8)
fn face(@builtin(global_invocation_id) id: vec3u) {
    let side = vec2f(textureDimensions(baked));
    let point = cube_point(shot.face, (vec2f(id.xy) + 0.5) / side);
    let light = textureLoad(seen, vec2u((vec2f(dot(point, shot.right), dot(point, shot.down)) * 0.5 + 0.5) * side), 0);
    let turned = vec3f(shot.turn.x * point.x - shot.turn.y * point.z, point.y, dot(shot.turn.yx, point.xz));
    let far = textureSampleLevel(environment, smoothly, turned, 0, 0.0).rgb * shot.scale;
    // SwiftShader can give a NaN there: see `faces` in `prefilter.rs`.
    let color = min(light.rgb + select(vec3f(), far, far >= vec3f()) * (1.0 - light.a), vec3f(65000.0));
    textureStore(baked, id.xy, shot.face, vec4f(color, pow(dot(point, point), -1.5)));
}

// Copies a level of a finished cube for materials, whose alpha is 1.
@compute @workgroup_size(8, 8)
fn publish(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(baked)) {
        textureStore(baked, id.xy, id.z, vec4f(textureLoad(whole, id.xy, id.z, 0).rgb, 1.0));
    }
}
