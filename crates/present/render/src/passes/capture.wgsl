// Turns the surroundings into a cube, with enough samples to miss no texel of a large map.
@compute @workgroup_size(8, 8)
fn capture(@builtin(global_invocation_id) id: vec3u) {
    let side = textureDimensions(baked).x;
    let taps = max(textureDimensions(equirect).x / (side * 2u), 1u);
    var sum = vec3f();
    for (var tap = 0u; tap < taps * taps; tap++) {
        let offset = (vec2f(vec2u(tap % taps, tap / taps)) + 0.5) / f32(taps);
        sum += surroundings(normalize(cube_point(id.z, (vec2f(id.xy) + offset) / f32(side))));
    }
    // Alpha is the texel's solid angle, relative to one in the middle of a face.
    let point = cube_point(id.z, (vec2f(id.xy) + 0.5) / f32(side));
    textureStore(baked, id.xy, id.z, vec4f(sum / f32(taps * taps), pow(dot(point, point), -1.5)));
}
