// What lies over the background: the suns of a physical sky if VARIANT is 1, and then fog.

// In radians: twice the real one's, which would be a few pixels.
const SUN_RADIUS = 0.0093;

@fragment
fn backdrop(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let position = position_at(pixel.xy, 0.0);
    let direction = -toward_eye(position);
    var light = vec3f();
    for (var sun = 0u; sun < view.sun_count * VARIANT; sun++) {
        let blur = max(2.0 * view.half_size.y / view.size.y * view.perspective, 1e-4);
        let disc = saturate((SUN_RADIUS - distance(direction, view.suns[sun].toward)) / blur + 0.5);
        let luminance = view.suns[sun].illuminance / (PI * SUN_RADIUS * SUN_RADIUS);
        // Any brighter, and its edge could not be smoothed.
        light += luminance / max(greatest(luminance) / 200.0, 1.0) * (disc * disc * saturate(direction.y / blur));
    }
    var share = 1.0;
    // #if Fog
    share = fog.sky;
    // #end
    let air = air_before(position, pixel.xy, share);
    return vec4f(min(light * air.a + air.rgb, vec3f(BRIGHTEST)), 1.0 - air.a);
}
