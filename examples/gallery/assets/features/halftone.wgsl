// The picture as dots, each as large as its cell is bright.
@fragment
fn fragment(@location(0) uv: vec2f) -> @location(0) vec4f {
    let cells = oriel::picture_size() / oriel::picture_size().y * feature::rows;
    let middle = floor(uv * cells) + 0.5;
    let light = oriel::picture(middle / cells).rgb;
    let radius = 0.25 + 0.4 * sqrt(saturate(max(light.r, max(light.g, light.b))));
    let inked = smoothstep(-0.08, 0.08, radius - distance(uv * cells, middle));
    return vec4f(mix(feature::paper.rgb, light, inked), 1.0);
}
