// Brings the four samples of a pixel down to one.

@group(0) @binding(0) var samples: texture_multisampled_2d<f32>;

@fragment
fn resolve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec4f();
    var coverage = 0.0;
    for (var nth = 0; nth < 4; nth++) {
        let light = textureLoad(samples, vec2u(pixel.xy), nth);
        sum += light / max(1.0, max(light.r, max(light.g, light.b)));
        coverage += light.a * 0.25;
    }
    // Light that covers nothing has no coverage to be weighted by.
    return vec4f(sum.rgb * select(0.25, coverage / sum.a, sum.a > 0.0), coverage);
}
