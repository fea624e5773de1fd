// An emitter's particles, and the one kernel that gives birth to them and moves them. `emitter.rs` writes the constants
// and the functions of its settings before this.

import "builtin:particles" as particles;

const TAU = 6.28318531;

// All else about a particle follows from its seed. Zeros are a dead one.
struct Stored {
    position: vec3f,
    // The seconds that it has left.
    left: f32,
    velocity: vec3f,
    seed: u32,
}

var<storage, read_write> stored: array<Stored, CAPACITY>;
// For each particle, a ring of where it was at each multiple of INTERVAL of its age.
var<storage, read_write> trails: array<vec3f, CAPACITY * POINTS>;
const INTERVAL = TRAIL_SECONDS / f32(POINTS - 1u);

// The modules' random numbers, which are none that an author would ask for.
fn chance(it: particles::Particle, nth: u32) -> f32 {
    return particles::random(it, 0x80000000u + nth);
}

fn unpacked(kept: Stored) -> particles::Particle {
    var it = particles::Particle(kept.position, 0.0, kept.velocity, 0.0, kept.seed);
    it.lifetime = lifetime(chance(it, 0u));
    it.age = it.lifetime - kept.left;
    return it;
}

fn unit_or(direction: vec3f, otherwise: vec3f) -> vec3f {
    let squared = dot(direction, direction);
    return select(otherwise, direction * inverseSqrt(max(squared, 1e-30)), squared > 1e-20);
}

fn flattened(vector: vec3f) -> vec3f {
    return vector * vec3f(1.0, 1.0, f32(!PLANAR));
}

// From the emitter's space to the world, and from its entity's space to the emitter's.
fn in_world(position: vec3f) -> vec3f {
    return select(position, oriel::world_position(position), LOCAL);
}

fn turned_to_world(direction: vec3f) -> vec3f {
    return select(direction, oriel::world_direction(direction), LOCAL);
}

fn from_entity(position: vec3f) -> vec3f {
    return select(oriel::world_position(position), position, LOCAL);
}

fn turned_from_entity(direction: vec3f) -> vec3f {
    return unit_or(select(oriel::world_direction(direction), direction, LOCAL), vec3f(0.0, 1.0, 0.0));
}

// Evenly spread within an angle of a unit axis, by two random numbers.
fn in_cone(axis: vec3f, widest: f32, first: f32, second: f32) -> vec3f {
    if PLANAR {
        let along = unit_or(flattened(axis), vec3f(0.0, 1.0, 0.0));
        let turn = (first * 2.0 - 1.0) * widest;
        return along * cos(turn) + vec3f(-along.y, along.x, 0.0) * sin(turn);
    }
    let cosine = mix(1.0, cos(widest), first);
    let side = normalize(cross(axis, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(axis.x) > 0.7)));
    let round_about = side * cos(second * TAU) + cross(axis, side) * sin(second * TAU);
    return axis * cosine + round_about * sqrt(max(1.0 - cosine * cosine, 0.0));
}

// A point of the shape, from its middle.
fn in_shape(it: particles::Particle) -> vec3f {
    let shares = vec3f(chance(it, 1u), chance(it, 2u), chance(it, 3u));
    var point = vec3f();
    // #if sphere
    let depth = select(pow(max(shares.z, 1e-9), select(1.0 / 3.0, 0.5, PLANAR)), 1.0, SURFACE);
    point = in_cone(vec3f(0.0, 1.0, 0.0), TAU / 2.0, shares.x, shares.y) * radius() * depth;
    // #end
    // #if disc
    let flat = vec2f(cos(shares.x * TAU), sin(shares.x * TAU)) * radius() * select(sqrt(shares.y), 1.0, SURFACE);
    point = select(vec3f(flat.x, 0.0, flat.y), vec3f(flat, 0.0), PLANAR);
    // #end
    // #if box
    point = shares - 0.5;
    if SURFACE {
        // A face is chosen by its area.
        let sides = select(abs(box_size()), vec3f(abs(box_size().xy), 1.0), PLANAR);
        let areas = flattened(sides.yzx * sides.zxy);
        let chosen = chance(it, 4u) * (areas.x + areas.y + areas.z);
        let face = vec3f(0.0, areas.x, areas.x + areas.y) <= vec3f(chosen);
        point = select(point, sign(point) * 0.5, vec3(!face.y, face.y && !face.z, face.z));
    }
    point = flattened(point * box_size());
    // #end
    return point;
}

// The `nth` of this tick, which was born this many seconds before the tick's end.
fn born(nth: u32, seconds: f32) -> particles::Particle {
    let seed = oriel::seed() + (oriel::tick() * 8u + EMITTER) * 0x9e3779b9u + nth;
    var it = unpacked(Stored(vec3f(), 0.0, vec3f(), seed));
    let point = in_shape(it);
    let any_way = in_cone(vec3f(0.0, 1.0, 0.0), TAU / 2.0, chance(it, 5u), chance(it, 6u));
    let axis = unit_or(select(direction(), point, OUTWARD), any_way);
    let way = in_cone(axis, radians(spread()), chance(it, 7u), chance(it, 8u));
    let earlier = select(oriel::earlier_world_position(point + offset()), point + offset(), LOCAL);
    it.position = mix(from_entity(point + offset()), earlier, saturate(seconds / oriel::delta()));
    it.velocity = turned_from_entity(way) * speed(chance(it, 9u));
    it.age = 0.0;
    // #if spawn
    it = own::spawn(it);
    // #end
    return it;
}

// #if collision
// The surface at a particle's pixel is taken for a plane, which it is put back on.
fn collided(given: particles::Particle, seconds: f32) -> particles::Particle {
    let position = in_world(given.position);
    let pixel = oriel::picture_pixel(position);
    let behind = oriel::distance_ahead(position) - oriel::surface_distance(pixel);
    if behind < -thickness() {
        return given;
    }
    let normal = oriel::surface_normal(pixel);
    let velocity = turned_to_world(given.velocity);
    let under = dot(oriel::surface_position(pixel) - position, normal);
    let inward = max(-dot(velocity, normal), 0.0);
    // Seen at a slant, one step's way through a surface is far behind it.
    let slant = max(dot(normal, oriel::eye_direction(position)), 0.05);
    if under <= 0.0 || behind > thickness() + inward * seconds / slant {
        return given;
    }
    let rubbed = select(1.0, 1.0 - friction(), inward > 0.0);
    let leaving = (velocity + normal * inward) * rubbed + normal * inward * bounce();
    var it = given;
    it.position = select(position + normal * under, oriel::model_position(position + normal * under), LOCAL);
    it.velocity = select(leaving, oriel::model_direction(leaving), LOCAL);
    it.age = select(it.age, it.lifetime, KILLS);
    return it;
}
// #end

// `clock` is the World's time at the end of these seconds.
fn moved(given: particles::Particle, seconds: f32, clock: f32) -> particles::Particle {
    var it = given;
    var push = gravity();
    // #if attract
    push += unit_or(from_entity(attract_position()) - it.position, vec3f()) * attract_strength();
    // #end
    // #if vortex
    push += unit_or(cross(turned_from_entity(vortex_axis()), it.position - from_entity(vec3f())), vec3f()) * vortex_strength();
    // #end
    // #if noise
    let drift = vec3f(0.31, 0.23, 0.37) * clock * noise_speed();
    push += flattened(particles::swirl(it.position / noise_size() + drift)) * noise_strength();
    // #end
    it.velocity += push * seconds;
    // #if drag
    it.velocity = mix(wind(), it.velocity, exp(-drag() * seconds));
    // #end
    it.position += it.velocity * seconds;
    it.age += seconds;
    // #if collision
    it = collided(it, seconds);
    // #end
    // #if update
    it = own::update(it, seconds);
    // #end
    return it;
}

// The data of each emitter is the slot of this tick's first particle, how many its rate gives over how many seconds,
// and how many more come at once.
@compute @workgroup_size(256)
fn simulate(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if slot >= CAPACITY {
        return;
    }
    let steady = u32(oriel::data(EMITTER * 4u + 1u));
    let nth = (slot + CAPACITY - u32(oriel::data(EMITTER * 4u))) % CAPACITY;
    var seconds = oriel::delta();
    var it: particles::Particle;
    if nth < steady + u32(oriel::data(EMITTER * 4u + 2u)) {
        seconds = max(f32(steady) - f32(nth) - 0.5, 0.0) / f32(max(steady, 1u)) * oriel::data(EMITTER * 4u + 3u);
        it = born(nth, seconds);
        // #if trail
        for (var point = 0u; point < POINTS; point++) {
            trails[slot * POINTS + point] = it.position;
        }
        // #end
    } else if stored[slot].left > 0.0 {
        it = unpacked(stored[slot]);
    } else {
        return;
    }
    // More than one move only when it is prewarmed.
    let moves = ceil(seconds / oriel::delta() - 1e-3);
    let now = f32(oriel::tick() % 0x400000u) * oriel::delta();
    for (var done = 1.0; done <= moves && it.age < it.lifetime; done += 1.0) {
        let before = it;
        it = moved(it, seconds / moves, now - seconds * (1.0 - done / moves));
        // #if trail
        let last = u32(it.age / INTERVAL);
        for (var point = max(u32(before.age / INTERVAL) + 1u, max(last, POINTS) - POINTS); point <= last; point++) {
            let share = (f32(point) * INTERVAL - before.age) / (it.age - before.age);
            trails[slot * POINTS + point % POINTS] = mix(before.position, it.position, saturate(share));
        }
        // #end
    }
    stored[slot] = Stored(it.position, it.lifetime - it.age, it.velocity, it.seed);
}

