// The curve of sRGB and Display-P3. It is mirrored below 0, where colours outside sRGB lie.

fn encode(linear: vec3f) -> vec3f {
    let size = abs(linear);
    return select((1.055 * pow(size, vec3f(1.0 / 2.4)) - 0.055) * sign(linear), linear * 12.92, size <= vec3f(0.0031308));
}

fn decode(srgb: vec3f) -> vec3f {
    let size = abs(srgb);
    return select(pow((size + 0.055) / 1.055, vec3f(2.4)) * sign(srgb), srgb / 12.92, size <= vec3f(0.04045));
}
