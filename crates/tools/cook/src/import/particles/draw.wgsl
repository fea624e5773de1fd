// Billboards, meshes and trails. Every slot is drawn, and a dead one has no area.

struct Drawn {
    @builtin(position) pixel: vec4f,
    @location(0) color: vec4f,
    @location(1) uv: vec2f,
    // From -1 to 1 across a billboard or a trail.
    @location(2) across: vec2f,
    @location(3) position: vec3f,
    @location(4) normal: vec3f,
}

fn slot_of(nth: u32) -> u32 {
    var slot = nth;
    // #if sorted
    slot = order[nth].y;
    // #end
    return slot;
}

// A particle as it was at the picture's moment, which may be before it was born.
fn shown(slot: u32) -> particles::Particle {
    var it = unpacked(stored[slot]);
    it.position -= it.velocity * oriel::lag();
    it.age -= oriel::lag();
    return it;
}

fn is_shown(slot: u32, it: particles::Particle) -> bool {
    return stored[slot].left > 0.0 && it.age > -1e-4;
}

fn look_of(it: particles::Particle) -> particles::Look {
    let share = saturate(it.age / it.lifetime);
    var look = particles::Look(
        color(chance(it, 10u)) * color_over_life(share) * vec4f(vec3f(brightness()), 1.0),
        size(chance(it, 11u)) * size_over_life(share),
        angle(chance(it, 12u)) + spin(chance(it, 13u)) * it.age,
    );
    // #if look
    look = own::look(it, look);
    // #end
    return look;
}

// What a metre of the emitter's space is in the world.
fn world_scale() -> f32 {
    return length(turned_to_world(vec3f(0.0, 1.0, 0.0)));
}

// One of the six corners of two triangles, from -1 to 1.
fn corner_of(vertex: u32) -> vec2f {
    let bit = 1u << (vertex % 6u);
    return select(vec2f(-1.0), vec2f(1.0), vec2<bool>((bit & 0x16u) != 0u, (bit & 0x34u) != 0u));
}

// What is thinner than a pixel would flicker, so it is drawn that wide and that much fainter.
fn least_width(position: vec3f) -> f32 {
    return select(oriel::pixel_size(position) * 1.5, 0.0, OPAQUE) + 1e-9;
}

@vertex
fn billboard(@builtin(vertex_index) vertex: u32) -> Drawn {
    let slot = slot_of(vertex / 6u);
    let it = shown(slot);
    if !is_shown(slot, it) {
        return Drawn();
    }
    let look = look_of(it);
    let middle = in_world(it.position);
    let axes = oriel::eye_axes();
    let facing = oriel::eye_direction(middle);
    var sides = vec2f(look.size * world_scale());
    var up = axes[1] * cos(look.angle) - axes[0] * sin(look.angle);
    var right = cross(up, axes[2]);
    if STRETCHED {
        let velocity = turned_to_world(it.velocity);
        let seen = velocity - facing * dot(velocity, facing);
        up = unit_or(seen, up);
        right = cross(up, facing);
        sides.y += length(seen) * stretch() * f32(look.size > 0.0);
    }
    let drawn = max(sides, vec2f(least_width(middle)));
    let corner = corner_of(vertex);
    let position = middle + (right * corner.x * drawn.x + up * corner.y * drawn.y) * 0.5;
    let frame = min(u32(saturate(it.age / it.lifetime) * f32(FRAMES.x * FRAMES.y)), FRAMES.x * FRAMES.y - 1u);
    let uv = (corner * vec2f(0.5, -0.5) + 0.5 + vec2f(vec2u(frame % FRAMES.x, frame / FRAMES.x))) / vec2f(FRAMES);
    let faded = look.color * vec4f(1.0, 1.0, 1.0, sides.x / drawn.x * sides.y / drawn.y);
    // It is lit as a ball would be.
    return Drawn(oriel::project(position), faded, uv, corner, position, facing * 0.7 + right * corner.x + up * corner.y);
}

fn turned_about(axis: vec3f, turn: f32, vector: vec3f) -> vec3f {
    return mix(axis * dot(axis, vector), vector, cos(turn)) + cross(axis, vector) * sin(turn);
}

@vertex
fn mesh(vertex: oriel::Vertex, @builtin(instance_index) nth: u32) -> Drawn {
    let slot = slot_of(nth);
    let it = shown(slot);
    if !is_shown(slot, it) {
        return Drawn();
    }
    let look = look_of(it);
    let any_way = in_cone(vec3f(0.0, 1.0, 0.0), TAU / 2.0, chance(it, 14u), chance(it, 15u));
    let axis = select(any_way, vec3f(0.0, 0.0, 1.0), PLANAR);
    let position = in_world(it.position + turned_about(axis, look.angle, vertex.position) * look.size);
    let normal = turned_to_world(turned_about(axis, look.angle, vertex.normal));
    return Drawn(oriel::project(position), look.color * vertex.color, vertex.uv, vec2f(), position, normal);
}

// The `nth` joint back along a particle's trail, in the world, and how far along the trail that is.
fn joint_of(slot: u32, it: particles::Particle, nth: u32) -> vec4f {
    if nth == 0u {
        return vec4f(in_world(it.position), 0.0);
    }
    let oldest = max(u32((it.age + oriel::lag()) / INTERVAL) + 1u, POINTS) - POINTS;
    let point = max(max(u32(max(it.age, 0.0) / INTERVAL) + 1u, nth) - nth, oldest);
    return vec4f(in_world(trails[slot * POINTS + point % POINTS]), saturate((it.age - f32(point) * INTERVAL) / TRAIL_SECONDS));
}

@vertex
fn trail(@builtin(vertex_index) vertex: u32) -> Drawn {
    let slot = slot_of(vertex / 6u / POINTS);
    let it = shown(slot);
    if !is_shown(slot, it) {
        return Drawn();
    }
    let look = look_of(it);
    let corner = corner_of(vertex);
    let nth = vertex / 6u % POINTS + u32(corner.y > 0.0);
    let joint = joint_of(slot, it, nth);
    let along = joint_of(slot, it, max(nth, 1u) - 1u).xyz - joint_of(slot, it, nth + 1u).xyz;
    let facing = oriel::eye_direction(joint.xyz);
    let side = unit_or(cross(along, facing), vec3f());
    let width = look.size * world_scale() * trail_width() * (1.0 - joint.w);
    let drawn = max(width, least_width(joint.xyz));
    let position = joint.xyz + side * corner.x * drawn * 0.5;
    let faded = look.color * vec4f(1.0, 1.0, 1.0, select(width / drawn, 1.0, OPAQUE));
    let uv = vec2f(corner.x * 0.5 + 0.5, joint.w);
    return Drawn(oriel::project(position), faded, uv, vec2f(corner.x, 0.0), position, facing * 0.7 + side * corner.x);
}

// #if frames
// Only texels that are wholly in the frame at this column and row are read.
fn texel_within(frame: vec2f, uv: vec2f, level: f32) -> vec4f {
    let size = vec2f(max(vec2u(sheet_size()) >> vec2u(u32(level)), vec2u(1u)));
    let first = min(ceil(frame / vec2f(FRAMES) * size - 0.001), size - 1.0);
    let last = max(floor((frame + 1.0) / vec2f(FRAMES) * size + 0.001) - 1.0, first);
    return sheet_texel(clamp(uv * size, first + 0.5, last + 0.5) / size, level);
}

// A sampler would reach into the next frame, and further at each level, so levels are read one by one.
fn frame_texel(it: Drawn) -> vec4f {
    let steps = mat2x2f(dpdx(it.uv) * sheet_size(), dpdy(it.uv) * sheet_size());
    let sides = sheet_size() / vec2f(FRAMES);
    let coarsest = f32(firstLeadingBit(u32(max(min(sides.x, sides.y), 2.0))) - 1u);
    let level = min(log2(max(max(dot(steps[0], steps[0]), dot(steps[1], steps[1])), 1.0)) * 0.5, coarsest);
    let frame = round(it.uv * vec2f(FRAMES) - it.across * vec2f(0.5, -0.5) - 0.5);
    return mix(texel_within(frame, it.uv, floor(level)), texel_within(frame, it.uv, ceil(level)), fract(level));
}
// #end

fn shaded(it: Drawn, paint: vec4f, is_round: bool) -> vec4f {
    var tint = it.color * paint;
    if is_round {
        let inside = saturate(1.0 - dot(it.across, it.across));
        tint.a *= select(inside * inside * (3.0 - 2.0 * inside), f32(inside > 0.0), OPAQUE);
    }
    // #if soft
    tint.a *= saturate((oriel::surface_distance(it.pixel.xy) - oriel::distance_ahead(it.position)) / max(softness(), 1e-6));
    // #end
    if tint.a < select(0.001, 0.5, OPAQUE) {
        discard;
    }
    var light = tint.rgb;
    // #if lit
    let facing = oriel::eye_direction(it.position);
    let normal = unit_or(it.normal, facing);
    light = oriel::lighting(it.position, faceForward(normal, -facing, normal), light, 0.0, 0.8, it.pixel.xy);
    // #end
    let coverage = select(saturate(tint.a), 1.0, OPAQUE);
    return oriel::through_air(vec4f(clamp(light, vec3f(), vec3f(65000.0)), 1.0) * coverage, it.pixel, COVERS);
}

@fragment
fn billboard_color(it: Drawn) -> @location(0) vec4f {
    var paint = texel(it.uv);
    // #if frames
    paint = frame_texel(it);
    // #end
    return shaded(it, paint, ROUND);
}

@fragment
fn mesh_color(it: Drawn) -> @location(0) vec4f {
    return shaded(it, texel(it.uv), false);
}

@fragment
fn trail_color(it: Drawn) -> @location(0) vec4f {
    return shaded(it, texel(it.uv), false);
}
