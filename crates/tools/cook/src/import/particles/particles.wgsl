// What an emitter's own shader imports as "builtin:particles". Every name declared here is public and kept for good.

struct Particle {
    position: vec3f,
    age: f32,
    velocity: vec3f,
    lifetime: f32,
    seed: u32,
}

struct Look {
    color: vec4f,
    size: f32,
    angle: f32,
}

// Two rounds of O'Neill's permuted congruence, so that neither seeds nor `nth`s that are near give numbers that are.
fn random(it: Particle, nth: u32) -> f32 {
    var bits = it.seed;
    for (var turn = 0u; turn < 2u; turn++) {
        let state = (bits + turn * nth) * 747796405u + 2891336453u;
        let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
        bits = (word >> 22u) ^ word;
    }
    return f32(bits >> 8u) / 16777216.0;
}

// Two of Arnold, Beltrami and Childress's flows, turned against each other. It has no divergence, so it stirs
// particles and never gathers them. Its swirls are about one unit across, and about one strong.
fn swirl(position: vec3f) -> vec3f {
    let turn = mat3x3f(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
    let wide = position * 2.3;
    let fine = turn * position * 4.9 + 1.7;
    return (sin(wide.zxy) + cos(wide.yzx)) * 0.5 + (sin(fine.zxy) + cos(fine.yzx)) * turn * 0.3;
}
