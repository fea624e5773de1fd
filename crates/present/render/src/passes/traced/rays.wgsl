// Reflections: rays drawn from the specular lobe, and marched across the screen.

// Sums over the rays, by what each reflects.
struct Shot {
    // The environment's brightness where it is blocked, and everywhere, over that of the prefiltered cube.
    light: vec2f,
    // The light of what was hit, and the weight of all rays.
    hits: vec4f,
}

// A ray as it crosses the screen: texels, and a measure of depth that is linear there.
fn on_screen(position: vec3f) -> vec3f {
    let nearness = select(position.z, -1.0 / position.z, view.perspective != 0.0);
    let offset = position.xy * select(1.0, nearness, view.perspective != 0.0) - lens_offset(vec2f(0.5));
    return vec3f(offset / view.half_size * vec2f(0.5, -0.5) * view.size / scale, nearness);
}

fn distance_of(place: vec3f) -> f32 {
    return select(-place.z, 1.0 / place.z, view.perspective != 0.0);
}

fn texel_of(place: vec3f) -> vec2i {
    return vec2i(clamp(place.xy + 0.5, vec2f(), texels - 1.0));
}

// The light that a ray meets, times how sure that is, and then that sureness.
fn march(here: Point, ray: vec3f, dither: f32) -> vec4f {
    let width = texel_width(here.position);
    let to_near = (-here.position.z - view.near) * 0.99 / max(ray.z, 1e-6);
    let start = on_screen(here.position);
    var way = on_screen(here.position + ray * min(rays.distance, to_near)) - start;
    let room = select(start.xy, texels - 1.0 - start.xy, way.xy > vec2f()) / max(abs(way.xy), vec2f(1e-6));
    way *= saturate(min(room.x, room.y));

    let steps = f32(6u << ray_quality());
    let least = 1.0 / max(length(way.xy), 1.0);
    var inner = 0.0;
    for (var step = 0.0; step < steps && inner < 1.0; step += 1.0) {
        let share = (step + 0.5 + dither) / steps;
        var span = vec2f(inner, min(max(share * share, inner + least), 1.0));
        inner = span.y;
        var place = start + way * span.y;
        let packed = textureLoad(points, texel_of(place), 0);
        let nearer = min(distance_of(place), distance_of(start + way * span.x));
        if distance_of(place) < packed.x || nearer > packed.x + max(packed.y, rays.thickness) {
            continue;
        }
        for (var halving = 0; halving < 4; halving++) {
            let middle = (span.x + span.y) * 0.5;
            let probe = start + way * middle;
            let is_behind = distance_of(probe) >= textureLoad(points, texel_of(probe), 0).x;
            span = select(vec2f(middle, span.y), vec2f(span.x, middle), is_behind);
        }
        place = start + way * span.y;
        let there = point_at(texel_of(place));
        let past = min(distance_of(place), distance_of(start + way * span.x)) + there.position.z;
        // A ray that is deep inside something has met its side. One that is not may have met its own surface.
        let is_other = dot(there.position - here.position, here.normal) > 0.25 * width || past > 8.0 * width;
        if is_other && past < max(there.thickness, rays.thickness) + texel_width(there.position) {
            let border = min(place.xy + 0.5, texels - 0.5 - place.xy) / texels;
            let sure = saturate(min(border.x, border.y) * 25.0);
            return vec4f(light_from(texel_of(place), there, ray, dot(there.normal, ray) < 0.0), 1.0) * sure;
        }
    }
    return vec4f();
}

// A facet's normal, as likely as the eye is to see it (Dupuy and Benyoub, 2023).
fn visible_facet(to_eye: vec3f, alpha: f32, dice: vec2f) -> vec3f {
    let stretched = normalize(vec3f(to_eye.xy * alpha, to_eye.z));
    let z = (1.0 - dice.y) * (1.0 + stretched.z) - stretched.z;
    let angle = (dice.x - 0.5) * 2.0 * PI;
    let facet = vec3f(vec2f(cos(angle), sin(angle)) * sqrt(saturate(1.0 - z * z)), z) + stretched;
    return normalize(vec3f(facet.xy * alpha, facet.z + 1e-6));
}

fn shoot(here: Point, roughness: f32, dice: vec4f) -> Shot {
    var shot = Shot();
    if roughness > rays.max_roughness || view.history == 0.0 {
        return shot;
    }
    let count = select(1.0, 2.0, ray_quality() == 3u);
    let alpha = roughness * roughness;
    let alpha2 = alpha * alpha;
    let to_eye = eye_from(here.position);
    let normal = normalize(here.normal + to_eye * max(0.02 - dot(here.normal, to_eye), 0.0));
    let tangent = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.9)));
    let frame = mat3x3f(tangent, cross(normal, tangent), normal);
    let nv = dot(normal, to_eye);
    let dominant = to_environment(mix(reflect(-to_eye, normal), normal, alpha2));
    let expected = brightness(prefiltered(environment, smoothly, 0u, dominant, roughness));
    for (var nth = 0.0; nth < count; nth += 1.0) {
        // The cube is read a little blurred, and the lobe is narrowed to match.
        let facet = frame * visible_facet(to_eye * frame, alpha * 0.94, fract(dice.xy + nth * vec2f(0.5, 0.53125)));
        let ray = reflect(-to_eye, facet);
        let nl = dot(normal, ray);
        if nl > 0.0 {
            let masked = sqrt(vec2f(nv, nl) * vec2f(nv, nl) * (1.0 - alpha2) + alpha2);
            let fresnel = 0.2 + 0.8 * pow(max(1.0 - dot(to_eye, facet), 1e-4), 5.0);
            let weight = fresnel * nl * (nv + masked.x) / (nl * masked.x + nv * masked.y);
            let seen = brightness(prefiltered(environment, smoothly, 0u, to_environment(ray), roughness * 0.35));
            let hit = march(here, ray, dice.z);
            shot.light += vec2f(hit.w, 1.0) * (weight * mix(1.0, min(seen / expected, 30.0), smoothstep(0.1, 0.2, roughness)));
            shot.hits += vec4f(hit.rgb, 1.0) * weight;
        }
    }
    return shot;
}
