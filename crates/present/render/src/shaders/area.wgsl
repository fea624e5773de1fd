// #if AreaLight
// The light of a rectangle, with no fitted table.
//
// The diffuse lobe is Lambert's sum over the edges. Among half vectors, stretched by roughness, the facets of GGX that the
// eye sees are a cosine too, so the same sum over the rectangle's image there gives the specular lobe. Its edges are
// curved, so it is cut into a fan of thin triangles, each with its own masking and reflectance.

// An edge's part in the integral of direction over a spherical polygon.
fn edge_sum(a: vec3f, b: vec3f) -> vec3f {
    let normal = cross(a, b);
    let sine = max(length(normal), 1e-9);
    // For small angles the series is finer than some GPUs' `atan2`.
    let is_short = sine < 0.1 && dot(a, b) > 0.0;
    return normal * (0.5 * select(atan2(sine, dot(a, b)) / sine, 1.0 + sine * sine / 6.0, is_short));
}

// What some facets reflect, given the integral of their stretched normals. Vectors are in `frame`.
fn off_facets(lobes: Lobes, frame: mat3x3f, alphas: vec2f, to_eye: vec3f, facets: vec3f) -> vec3f {
    let eye = to_eye * vec3f(alphas, 1.0);
    let to_light = reflect(-to_eye, unit(facets * vec3f(alphas, 1.0)));
    let nl = max(to_light.z, 1e-3);
    let masking = nl * length(eye) + lobes.nv * length(vec3f(to_light.xy * alphas, nl));
    return fresnel(lobes, frame * to_light) * (2.0 * dot(facets, eye) * nl / masking);
}

// Pi times the luminance that comes back from a rectangle of luminance 1, by the specular lobe in `xyz`, and in `w` from
// a white diffuse one. `offset` leads to its centre, and `frame` has the normal last.
fn area_response(lobes: Lobes, frame: mat3x3f, alphas: vec2f, light: LocalLight, offset: vec3f) -> vec4f {
    let right = light.across * light.spread.x * frame;
    let up = cross(light.across, light.axis) * light.spread.y * frame;
    let centre = offset * frame;
    var corners = array(centre - right - up, centre + right - up, centre + right + up, centre - right + up);
    // The part above the horizon has at most five corners.
    var outline: array<vec3f, 5>;
    var count = 0u;
    var middle = vec3f();
    for (var index = 0u; index < 4u; index++) {
        let a = corners[index];
        let b = corners[(index + 1u) % 4u];
        if a.z > 0.0 {
            outline[count] = unit(a);
            middle += outline[count];
            count++;
        }
        if (a.z > 0.0) != (b.z > 0.0) {
            outline[count] = unit(mix(a, b, a.z / (a.z - b.z)));
            middle += outline[count];
            count++;
        }
    }
    let stretch = vec3f(alphas, 1.0);
    let to_eye = vec3f((lobes.to_eye * frame).xy, lobes.nv);
    let hub = unit((unit(middle) + to_eye) / stretch);
    var last = unit((outline[0] + to_eye) / stretch);
    var spoke = edge_sum(hub, last);
    var sum = vec4f();
    for (var index = 0u; index < count; index++) {
        let a = outline[index];
        let b = outline[(index + 1u) % count];
        sum.w += edge_sum(a, b).z;
        let halfway = unit(a + b);
        var steps = array(unit(a + halfway), halfway, unit(halfway + b), b);
        for (var piece = 0u; piece < 4u; piece++) {
            let next = unit((steps[piece] + to_eye) / stretch);
            let next_spoke = edge_sum(hub, next);
            let facets = spoke + edge_sum(last, next) - next_spoke;
            // A rough lobe's masking changes on the way out from the hub, so the triangle's rim counts apart.
            var inner = vec3f();
            if alphas.x > 0.2 {
                let ends = mat2x3f(unit(hub + 2.0 * last), unit(hub + 2.0 * next));
                inner = edge_sum(hub, ends[0]) + edge_sum(ends[0], ends[1]) + edge_sum(ends[1], hub);
                sum += vec4f(off_facets(lobes, frame, alphas, to_eye, inner), 0.0);
            }
            sum += vec4f(off_facets(lobes, frame, alphas, to_eye, facets - inner), 0.0);
            last = next;
            spoke = next_spoke;
        }
    }
    return max(sum, vec4f());
}

fn round_area_response(lobes: Lobes, light: LocalLight, offset: vec3f) -> vec4f {
    let tangent = unit(cross(lobes.normal, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(lobes.normal.x) > 0.7)));
    let frame = mat3x3f(tangent, cross(lobes.normal, tangent), lobes.normal);
    return area_response(lobes, frame, vec2f(sqrt(lobes.alpha2)), light, offset);
}

fn from_area(lobes: Lobes, light: LocalLight, offset: vec3f) -> vec3f {
    var base = round_area_response(lobes, light, offset);
    if has_layer(ANISOTROPY) {
        base = area_response(lobes, grain_frame(lobes.normal), stack.alphas, light, offset);
    }
    if LAYERS != 0u {
        var sum = (base.rgb + lobes.diffuse * base.w) * stack.under_sheen;
        sum += layers.sheen * (min(stack.sheen_albedo, 1.0) * base.w * stack.under_coat);
        if has_layer(CLEARCOAT) {
            sum += round_area_response(stack.coat, light, offset).rgb * layers.coat;
        }
        return sum;
    }
    return base.rgb + lobes.diffuse * base.w;
}
// #end
