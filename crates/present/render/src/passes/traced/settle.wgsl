// Smooths what was traced, across a surface and over frames.

@group(0) @binding(1) var points: texture_2d<f32>;
@group(0) @binding(2) var normals: texture_2d<f32>;
@group(0) @binding(3) var sums: texture_2d_array<f32>;
@group(0) @binding(4) var before: texture_2d_array<f32>;
@group(0) @binding(5) var result: texture_storage_2d_array<rgba16float, write>;

// Adds up the sums of the sixteen nearest texels of the same surface, and blends them into what earlier frames found.
@compute @workgroup_size(8, 8)
fn settle(@builtin(global_invocation_id) id: vec3u) {
    if !enter(id.xy, textureDimensions(points)) {
        return;
    }
    let texel = vec2i(id.xy);
    let here = unpack_point(texel, textureLoad(points, texel, 0));
    if !is_there(here) {
        textureStore(result, texel, GUIDE, vec4f(NOWHERE, 0.0, 0.0, 0.0));
        return;
    }
    let roughness = textureLoad(normals, vec2u(min(vec2f(id.xy) * scale, view.size - 1.0)), 0).w;
    let sharpness = 0.01 / (roughness * roughness * roughness + 1e-4);
    let tolerance = 3.0 * texel_width(here.position);
    let corner = clamp(texel - 1 - vec2i(vec2u(view.frame, view.frame >> 1u) & vec2u(1u)), vec2i(), max(vec2i(texels) - 4, vec2i()));

    var light = vec4f();
    var bounce = vec4f();
    var blocked = vec4f();
    var hits = vec4f();
    var spread = 0.0;
    var least = vec4f(NOWHERE);
    var most = vec4f();
    for (var tap = 0; tap < 16; tap++) {
        let at = min(corner + vec2i(tap & 3, tap >> 2u), vec2i(texels) - 1);
        let there = unpack_point(at, textureLoad(points, at, 0));
        let gap = abs(dot(there.position - here.position, here.normal)) / tolerance;
        let turn = 1.0 - dot(there.normal, here.normal);
        let weight = saturate(1.0 - gap) * saturate(1.0 - turn * 3.0);
        if weight > 0.0 && is_there(there) {
            let lit = textureLoad(sums, at, GUIDE, 0);
            if sweep_quality() > 0u {
                let hidden = textureLoad(sums, at, BENT, 0);
                light += vec4f(lit.xy * weight, 0.0, 0.0);
                bounce += textureLoad(sums, at, DIFFUSE, 0) * weight;
                blocked += hidden * weight;
                spread += hidden.w * hidden.w * weight;
            }
            if ray_quality() > 0u {
                let apart = vec2f(at - texel);
                let glossy = weight * exp2(-sharpness * (dot(apart, apart) + turn * 400.0));
                let hit = textureLoad(sums, at, MIRRORED, 0);
                light += vec4f(0.0, 0.0, lit.zw * glossy);
                hits += hit * glossy;
                let found = vec4f(hit.rgb, lit.z) / max(hit.w, 1e-4);
                least = min(least, found);
                most = max(most, found);
            }
        }
    }
    let total = max(bounce.w, 1e-4);
    let reflected = max(hits.w, 1e-6);
    let is_shot = hits.w > 1e-6;

    let guide = textureLoad(before, texel, GUIDE, 0);
    let last_bent = textureLoad(before, texel, BENT, 0);
    // History counts for less where the shade has changed by more than noise explains.
    let shade = blocked.w / total;
    let surprise = abs(shade - last_bent.w) / (0.04 + sqrt(max(spread / total - shade * shade, 0.0)));
    let frames = min(guide.y, f32(4u << max(sweep_quality(), ray_quality())) / max(surprise * surprise, 1.0)) + 1.0;
    // Later frames weigh more, since they hold more bounces.
    let blend = 2.0 / (frames + 1.0);
    let diffuse = vec4f(bounce.rgb / total, light.x / max(light.y, 1e-6));
    textureStore(result, texel, DIFFUSE, mix(textureLoad(before, texel, DIFFUSE, 0), diffuse, blend));
    textureStore(result, texel, BENT, mix(last_bent, blocked / total, blend));

    // A sharp reflection does not move with its surface, so its history must agree with this frame.
    let last = textureLoad(before, texel, MIRRORED, 0);
    let is_sharp = 1.0 - smoothstep(0.1, 0.25, roughness);
    let kept = mix(last, clamp(last, min(least, most) * guide.z, most * guide.z), is_sharp);
    let moving = saturate((guide.x - 1.0) * 0.2) * (1.0 - roughness) * 0.5;
    // A first frame has no light to reflect, so the next replaces it.
    let haste = max(max(blend, moving), f32(is_shot && guide.z == 0.0));
    let mirrored = select(vec4f(), vec4f(hits.rgb, light.z) / reflected, is_shot);
    textureStore(result, texel, MIRRORED, mix(kept, mirrored, haste));
    let traced = mix(guide.zw, vec2f(1.0, light.w / reflected) * f32(is_shot), haste);
    textureStore(result, texel, GUIDE, vec4f(-here.position.z, frames, traced));
}
