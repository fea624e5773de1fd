// What each lobe reflects of white surroundings, by the root of the view's cosine across, and roughness down. GGX gives
// `f0 * x + f90 * y` after one bounce, and `1 + f0 * z` times that after all of them (Turquin, 2019). Sheen gives `w`.

const SAMPLES = 512u;

@group(0) @binding(0) var table: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn sum_lobes(@builtin(global_invocation_id) id: vec3u) {
    let place = vec2f(id.xy) / vec2f(textureDimensions(table) - 1u);
    let nv = max(place.x * place.x, 0.001);
    let alpha = max(place.y * place.y, 1e-4);
    let to_eye = vec3f(sqrt(1.0 - nv * nv), 0.0, nv);
    let stretched = to_eye * vec3f(alpha, alpha, 1.0);
    let upright = normalize(stretched);
    var sum = vec3f();
    for (var index = 0u; index < SAMPLES; index++) {
        let u = (f32(index) + 0.5) / f32(SAMPLES);
        let angle = 6.2831853 * (f32(reverseBits(index)) / 4294967296.0 - 0.5);
        let round = vec2f(cos(angle), sin(angle));
        // The facets that the eye sees are a cap of the sphere, once stretched (Dupuy and Benyoub, 2023).
        let height = mix(-upright.z, 1.0, u);
        let half = normalize((vec3f(round * sqrt(1.0 - height * height), height) + upright) * vec3f(alpha, alpha, 1.0));
        let vh = dot(to_eye, half);
        let nl = max(2.0 * vh * half.z - nv, 0.0);
        let masking = nl * length(stretched) + nv * sqrt(mix(nl * nl, 1.0, alpha * alpha));
        let fresnel = pow(max(1.0 - vh, 1e-6), 5.0);
        sum += vec3f(1.0 - fresnel, fresnel, 0.0) * (nl * (nv + length(stretched)) / masking);
        // #if material
        sum.z += 2.0 * u * charlie(place.y, nv, u, normalize(to_eye + vec3f(round * sqrt(1.0 - u * u), u)).z);
        // #end
    }
    sum /= f32(SAMPLES);
    textureStore(table, id.xy, vec4f(sum.xy, 1.0 / (sum.x + sum.y) - 1.0, sum.z));
}
