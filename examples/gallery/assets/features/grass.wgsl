// A lawn whose blades are springs. Gusts bend them, and so does each ball in the feature's data: X, Z and a radius.

const SIDE = 128u;

struct Blade {
    // How far its tip leans, as a share of its height, and how fast that changes.
    lean: vec2f,
    rate: vec2f,
}

var<storage, read_write> blades: array<Blade, SIDE * SIDE>;

fn scatter(nth: u32) -> vec3f {
    var bits = vec3u(nth) * vec3u(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u);
    bits = (bits ^ (bits >> vec3u(15u))) * 0x2c1b3c6du;
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}

fn root_of(nth: u32) -> vec2f {
    return (vec2f(vec2u(nth % SIDE, nth / SIDE)) + scatter(nth).xy) / f32(SIDE) * 8.0 - 4.0;
}

@compute @workgroup_size(64)
fn sway(@builtin(global_invocation_id) id: vec3u) {
    let root = root_of(id.x);
    let phase = dot(root, feature::wind) * 0.2 - f32(oriel::tick()) * oriel::delta() * 3.0 + sin(root.y * 1.7);
    var push = feature::wind * (1.2 + sin(phase));
    for (var ball = 0u; ball < oriel::data_length(); ball += 3u) {
        let away = root - vec2f(oriel::data(ball), oriel::data(ball + 1u));
        push += away * 120.0 * saturate(1.5 - length(away) / oriel::data(ball + 2u));
    }
    var blade = blades[id.x];
    blade.rate += (push - blade.lean * 30.0 - blade.rate * 5.0) * oriel::delta();
    blade.lean += blade.rate * oriel::delta();
    blades[id.x] = blade;
}

struct Out {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) height: f32,
}

// Five triangles climb each blade, from side to side.
@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) nth: u32) -> Out {
    let rung = corner / 3u + corner % 3u;
    let height = f32(rung / 2u) / 3.0;
    let chance = scatter(nth);
    let lean = (blades[nth].lean - blades[nth].rate * oriel::lag() + (chance.xy - 0.5) * 0.5) * height;
    // A blade that is thinner than a pixel would flicker.
    let width = max(0.05, oriel::pixel_size(oriel::world_position(vec3f(root_of(nth), 0.0).xzy)) * 2.5);
    let across = vec2f(cos(chance.z * 40.0), sin(chance.z * 40.0)) * (f32(rung % 2u) - 0.5) * width * (1.0 - height * height);
    let stem = normalize(vec3f(lean.x, 1.0, lean.y)) * height * (0.25 + 0.25 * chance.z);
    let position = oriel::world_position(vec3f(root_of(nth) + across, 0.0).xzy + stem);
    return Out(oriel::project(position), position, height);
}

@fragment
fn fragment(in: Out) -> @location(0) vec4f {
    let color = feature::tip.rgb * mix(0.15, 1.0, in.height);
    let light = oriel::lighting(in.position, vec3f(0.0, 1.0, 0.0), color, 0.0, 0.8, in.pixel.xy);
    return oriel::through_air(vec4f(light, 1.0), in.pixel, true);
}
