// #if material AreaLight
// The sheen of fibres, as Estevez and Kulla (2017) give it. The lobe table sums it, and `layers.wgsl` lights with it.

fn charlie_fit(cosine: f32, alpha: f32) -> f32 {
    let smoothness = (1.0 - alpha) * (1.0 - alpha);
    let fit = mix(vec4f(21.5473, 3.82987, 0.19823, -1.97760), vec4f(25.3245, 3.32435, 0.16801, -1.27393), smoothness);
    return fit.x / (1.0 + fit.y * pow(max(cosine, 1e-6), fit.z)) + fit.w * cosine + mix(-4.32054, -4.85967, smoothness);
}

// How much of the fibres hide each other from one direction.
fn charlie_hidden(cosine: f32, alpha: f32) -> f32 {
    let near = charlie_fit(min(cosine, 1.0 - cosine), alpha);
    return exp(select(2.0 * charlie_fit(0.5, alpha) - near, near, cosine < 0.5));
}

// Pi times the lobe.
fn charlie(roughness: f32, nv: f32, nl: f32, nh: f32) -> f32 {
    let alpha = max(roughness * roughness, 0.005);
    let fibres = (1.0 + 0.5 / alpha) * pow(max(1.0 - nh * nh, 1e-8), 0.5 / alpha);
    return fibres / ((1.0 + charlie_hidden(nv, alpha) + charlie_hidden(nl, alpha)) * max(4.0 * nv * nl, 1e-4));
}
// #end
