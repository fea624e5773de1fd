// Ground-truth ambient occlusion (Jimenez and others, 2016), with a mask of 32 directions in each slice in place of its
// two horizons (Therrien and others, 2023), so that light passes behind thin things.
//
// Bits are spaced evenly in the sine of their angle from the normal, which weights them by its cosine.

// Sums over the directions of the hemisphere, by the cosine.
struct Swept {
    // The environment's brightness where it is blocked, and everywhere.
    light: vec2f,
    // The light of what blocks it, and the weight of all directions.
    bounce: vec4f,
    // The blocked directions, and their weight.
    blocked: vec4f,
}

// A plane through the eye and the point.
struct Slice {
    // Unit vectors: the normal as it lies in the plane, and across that.
    up: vec3f,
    tangent: vec3f,
    // Gives height above the surface, even of a texel that is not quite in the plane.
    rise: vec3f,
    // Its direction in texels.
    stride: vec2f,
}

fn direction_in(slice: Slice, sine: f32) -> vec3f {
    return slice.tangent * sine + slice.up * sqrt(max(1.0 - sine * sine, 0.0));
}

fn bits_below(count: u32) -> u32 {
    return select((1u << (count & 31u)) - 1u, 0xffffffffu, count >= 32u);
}

// The directions that a texel hides. It stands for a piece of its tangent plane as wide as the step, with a thickness.
fn hidden_by(slice: Slice, offset: vec3f, there: Point, half_step: f32, side: f32, dither: f32) -> u32 {
    let to_eye = eye_from(there.position);
    let level = vec3f(slice.stride.x, -slice.stride.y, 0.0);
    let slope = clamp(dot(level, there.normal) / max(dot(to_eye, there.normal), 0.05), -6.0, 6.0);
    let width = texel_width(there.position);
    let edge = (level - to_eye * slope) * (half_step * width);
    let back = offset - to_eye * there.thickness;
    let corners = mat4x3f(offset - edge, offset + edge, back - edge, back + edge);
    let across = slice.tangent * corners;
    let height = slice.rise * corners - 0.1 * width;
    let sines = select(vec4f(side), across / max(sqrt(across * across + height * height), vec4f(1e-12)), height > vec4f());
    let least = min(min(sines.x, sines.y), min(sines.z, sines.w));
    let most = max(max(sines.x, sines.y), max(sines.z, sines.w));
    let bits = vec2u(vec2f(least, most) * 16.0 + 16.0 + dither * 0.999);
    return bits_below(bits.y) & ~bits_below(bits.x);
}

// Walks out both ways. Returns the hidden directions, and adds the light of what hides them to `found`.
fn walk(start: vec2f, here: Point, slice: Slice, dice: vec4f, found: ptr<function, vec4f>) -> u32 {
    let steps = f32(2u << sweep_quality());
    // Varying the radius fades occluders out, where they would end in a line.
    let radius = occlusion.radius * (0.7 + 0.3 * dice.w);
    var hidden = 0u;
    for (var side = -1.0; side < 2.0; side += 2.0) {
        let stride = slice.stride * side;
        let room = select(start, texels - 1.0 - start, stride > vec2f()) / max(abs(stride), vec2f(1e-6));
        let reach = min(radius / texel_width(here.position), min(room.x, room.y));
        var inner = 0.5;
        for (var step = 0.0; step < steps && inner < reach; step += 1.0) {
            let share = (step + 0.5 + dice.y) / steps;
            let outer = min(max(reach * share * share * sqrt(share), inner + 1.0), reach + 0.5);
            let texel = vec2i(start + stride * min((inner + outer) * 0.5, reach) + 0.5);
            let half_step = (outer - inner) * 0.5;
            inner = outer;

            var there = point_at(texel);
            there.thickness = max(there.thickness, occlusion.thickness);
            let offset = there.position - here.position;
            let nearest = vec3f(offset.xy, offset.z - clamp(offset.z, 0.0, there.thickness));
            if is_there(there) && dot(nearest, nearest) < radius * radius {
                let fresh = hidden_by(slice, offset, there, half_step, side, dice.z) & ~hidden;
                hidden |= fresh;
                if has(BOUNCE) && fresh != 0u {
                    let ray = direction_in(slice, f32(firstLeadingBit(fresh) + firstTrailingBit(fresh) + 1u) / 32.0 - 1.0);
                    let light = light_from(texel, there, ray, dot(there.normal, offset) < 0.0);
                    let weight = f32(countOneBits(fresh)) * (length(cross(ray, eye_from(here.position))) + 0.01);
                    *found += vec4f(light, 1.0) * weight;
                }
            }
        }
    }
    return hidden;
}

fn sweep(start: vec2f, here: Point, dice: vec4f) -> Swept {
    let slices = select(1.0, 2.0, sweep_quality() > 1u);
    let to_eye = eye_from(here.position);
    let normal = normalize(here.normal + to_eye * max(0.02 - dot(here.normal, to_eye), 0.0));
    let right = normalize(cross(vec3f(0.0, 1.0, 0.0), to_eye));
    let mean = brightness(irradiance(environment, smoothly, 0u, to_environment(normal)));
    let strength = select(occlusion.strength, 1.0, has(BOUNCE));
    var swept = Swept();
    for (var nth = 0.0; nth < slices; nth += 1.0) {
        let angle = (nth + dice.x) * PI / slices;
        let along = right * cos(angle) + cross(to_eye, right) * sin(angle);
        let axis = cross(along, to_eye);
        let flat = normal - axis * dot(normal, axis);
        let up = normalize(flat);
        let stride = normalize(along.xy - to_eye.xy / to_eye.z * along.z) * vec2f(1.0, -1.0);
        let slice = Slice(up, cross(up, axis), normal / length(flat), stride);
        var found = vec4f();
        let hidden = walk(start, here, slice, fract(dice + nth * vec4f(0.0, 0.5, 0.5, 0.37)), &found);

        // A shadow is as deep as the part of the environment that is hidden is bright.
        var blocked = 0.0;
        for (var group = 0u; group < 8u; group++) {
            let ray = direction_in(slice, (f32(group) + dice.z) / 4.0 - 1.0);
            let weight = length(flat) * abs(dot(ray, along)) / (4.0 * slices);
            let share = f32(countOneBits((hidden >> (group * 4u)) & 15u)) * 0.25 * strength;
            let blurred = read_step(environment, smoothly, 0u, to_environment(ray), max(last_step(environment) - 5.0, 1.0));
            swept.light += vec2f(share, 1.0) * (weight * min(brightness(blurred) / mean, 100.0));
            swept.blocked += vec4f(ray, 1.0) * (weight * share);
            swept.bounce.w += weight;
            blocked += weight * share;
        }
        swept.bounce += vec4f(found.rgb * (blocked * occlusion.strength / max(found.w, 1e-6)), 0.0);
    }
    return swept;
}

