// The clear sky of the Earth, seen from the ground. Lengths are in kilometres. `Atmosphere::transmittance` dims the
// sun by the same air.

struct Atmosphere {
    to_sun: vec3f,
    haze: f32,
    // This and `night` are in the map's units.
    illuminance: vec3f,
    ground: vec3f,
    night: vec3f,
}

@group(0) @binding(0) var map: texture_storage_2d<rgba16float, write>;
@group(0) @binding(1) var<uniform> air: Atmosphere;

const PI = 3.14159265;
const EARTH = 6360.0;
const EYE = 0.1;
const TOP = 60.0;
const STEPS = 24u;
// How much each of molecules, haze and ozone takes from a kilometre at its densest, and the heights of the first two.
const MOLECULES = vec3f(5.802e-3, 13.558e-3, 33.1e-3);
const HAZE = 0.025;
const OZONE = vec3f(0.65e-3, 1.881e-3, 0.085e-3);
const HEIGHTS = vec2f(8.0, 1.2);

// Kilometres of sea-level molecules and haze on the way out to space: Schuler's form of Chapman's function.
fn columns(height: f32, cosine: f32) -> vec2f {
    let level = sqrt((EARTH + height) / HEIGHTS * (PI / 2.0));
    let upward = HEIGHTS * exp(-height / HEIGHTS) * level / ((level - 1.0) * abs(cosine) + 1.0);
    let lowest = max((EARTH + height) * sqrt(max(1.0 - cosine * cosine, 0.0)) - EARTH, -30.0);
    return select(upward, 2.0 * HEIGHTS * exp(-lowest / HEIGHTS) * level - upward, cosine < 0.0);
}

fn transmittance(height: f32, cosine: f32) -> vec3f {
    let crossed = columns(height, cosine);
    let ozone = 15.0 * inverseSqrt(1.0 - 0.992 * (1.0 - cosine * cosine));
    return exp(-(MOLECULES * crossed.x + HAZE * air.haze * crossed.y + OZONE * ozone));
}

// Light that has scattered more than once, taken to be the same from every side. It lingers after sunset.
fn glow(cosine: f32) -> vec3f {
    let day = max(cosine, 0.0) * 0.85 + 0.15 * exp(min(cosine, 0.0) * 30.0);
    return vec3f(0.03, 0.042, 0.065) * day * sqrt(transmittance(4.0, max(cosine, 0.0) + 0.1));
}

@compute @workgroup_size(8, 8)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    let angles = ((vec2f(id.xy) + 0.5) / vec2f(textureDimensions(map)) - 0.5) * vec2f(2.0 * PI, -PI);
    let direction = vec3f(cos(angles.x) * cos(angles.y), sin(angles.y), sin(angles.x) * cos(angles.y));
    let rise = (EARTH + EYE) * direction.y;
    let to_space = sqrt(rise * rise + (TOP - EYE) * (2.0 * EARTH + TOP + EYE)) - rise;
    // The ground is flat, and far enough to fade into the horizon.
    let reach = select(to_space, min(0.8 / max(-direction.y, 1e-4), 200.0), direction.y < 0.0);

    let cosine = dot(direction, air.to_sun);
    let phases = vec2f(0.75 * (1.0 + cosine * cosine), 0.4224 * pow(1.5776 - 1.52 * cosine, -1.5)) / (4.0 * PI);
    var light = vec3f();
    var clear = vec3f(1.0);
    for (var step = 0u; step < STEPS; step++) {
        let share = (f32(step) + 0.5) / f32(STEPS);
        let flat = select(direction, vec3f(direction.x, 0.0, direction.z), direction.y < 0.0);
        let place = vec3f(0.0, EARTH + EYE, 0.0) + flat * (reach * share * share);
        let height = max(length(place) - EARTH, 0.0);
        let density = exp(-height / HEIGHTS);
        let molecules = MOLECULES * density.x;
        let haze = HAZE * air.haze * density.y;
        let sun = dot(normalize(place), air.to_sun);
        let once = (molecules * phases.x + 0.9 * haze * phases.y) * transmittance(height, sun);
        let taken = molecules + haze + OZONE * max(1.0 - abs(height - 25.0) / 15.0, 0.0) + 1e-6;
        let kept = exp(-taken * (reach * 2.0 * share / f32(STEPS)));
        light += clear * (once + (molecules + 0.9 * haze) * glow(sun)) * (1.0 - kept) / taken;
        clear *= kept;
    }
    if direction.y < 0.0 {
        let sun = max(air.to_sun.y, 0.0);
        light += clear * air.ground * (transmittance(0.0, sun) * sun / PI + 0.6 * glow(air.to_sun.y));
    }
    let night = air.night * select(vec3f(1.0), air.ground, direction.y < 0.0);
    textureStore(map, id.xy, vec4f(min(light * air.illuminance + night, vec3f(65000.0)), 1.0));
}
