// Chooses each instance's level of detail.

@group(0) @binding(1) var<storage> transforms: array<Transform>;
@group(0) @binding(2) var<storage> members: array<u32>;
@group(0) @binding(3) var<storage> ladders: array<Ladder>;
// By slot.
@group(0) @binding(4) var<storage, read_write> levels: array<u32>;

@compute @workgroup_size(256)
fn choose(@builtin(global_invocation_id) id: vec3u) {
    var low = 0u;
    var high = view.ladders;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if ladders[middle].first_thread <= id.x {
            low = middle;
        } else {
            high = middle;
        }
    }
    let ladder = ladders[low];
    if id.x >= ladder.end_thread {
        return;
    }
    let member = members[ladder.first_member + id.x - ladder.first_thread];
    if member != 0u {
        let placed = eye_from_model(transforms[member - 1u]);
        // By distance and not depth, so that turning changes nothing.
        let span = view.half_size.y * mix(1.0, length(placed * vec4f(ladder.centre, 1.0)), view.perspective);
        let band = ladder.hysteresis * view.keeps_levels;
        levels[member - 1u] = level_of(ladder, placed, span * view.lod_bias, band, levels[member - 1u]);
    }
}
