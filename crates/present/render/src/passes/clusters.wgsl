// Lists the local lights that reach each cell of the frustum.

@group(0) @binding(1) var<storage> local_lights: array<LocalLight>;
@group(0) @binding(2) var<storage, read_write> clusters: array<u32>;

// A bit for each light that reaches any of this workgroup's cells, so that a cell tests only those.
var<workgroup> nearby: array<u32, 512>;

// The low and high corner of the cells from `first` up to `end`, as right, up and ahead of the eye.
fn bounds(first: vec3u, end: vec3u) -> mat2x3f {
    let near = slice_start(first.z);
    let far = select(slice_start(end.z), view.far, end.z == view.grid.z);
    let top_left = lens_offset(vec2f(first.xy << vec2u(view.tile_shift)));
    let bottom_right = lens_offset(vec2f(end.xy << vec2u(view.tile_shift)));
    let sides = vec4f(top_left.x, bottom_right.y, bottom_right.x, top_left.y);
    let front = sides * mix(1.0, near, view.perspective);
    let rear = sides * mix(1.0, far, view.perspective);
    return mat2x3f(vec3f(min(front.xy, rear.xy), near), vec3f(max(front.zw, rear.zw), far));
}

fn reaches(slot: u32, box: mat2x3f) -> bool {
    let axes = mat3x3f(view.right, view.up, -view.back);
    let centre = (local_lights[slot].position - view.eye) * axes;
    let gap = centre - clamp(centre, box[0], box[1]);
    var is_reached = dot(gap, gap) < local_lights[slot].range * local_lights[slot].range;
    // #if SpotLight AreaLight
    if is_reached && local_lights[slot].kind != POINT && local_lights[slot].profile == 0u {
        // Whether the box's sphere meets the cone, or the space in front of the area.
        let light = local_lights[slot];
        let offset = axes * ((box[0] + box[1]) * 0.5 - centre);
        let ahead = dot(offset, light.axis);
        let cosine = select(light.spread.x, 0.0, light.kind == AREA);
        let outside = length(offset - light.axis * ahead) * cosine - ahead * sqrt(1.0 - cosine * cosine);
        is_reached = outside <= 0.5 * length(box[1] - box[0]);
    }
    // #end
    return is_reached;
}

// Writes a cell's count and slots. A count past the cell's room means: after the last slot listed, every slot in turn.
@compute @workgroup_size(4, 4, 4)
fn assign(@builtin(global_invocation_id) cell: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = bounds(cell / 4u * 4u, cell / 4u * 4u + 4u);
    for (var first = thread * 32u; first < view.point_lights; first += 2048u) {
        var bits = 0u;
        for (var bit = 0u; bit < min(view.point_lights - first, 32u); bit++) {
            bits |= u32(reaches(first + bit, block)) << bit;
        }
        nearby[first / 32u] = bits;
    }
    workgroupBarrier();
    if any(cell >= view.grid) {
        return;
    }
    let box = bounds(cell, cell + 1u);
    let start = cluster_start(cell);
    var count = 0u;
    var last = 0u;
    for (var first = 0u; first < view.point_lights; first += 32u) {
        for (var bits = nearby[first / 32u]; bits != 0u; bits &= bits - 1u) {
            let slot = first + firstTrailingBit(bits);
            if reaches(slot, box) {
                if count < view.cluster_stride - 1u {
                    count++;
                    clusters[start + count] = slot;
                } else {
                    count += slot - last;
                }
                last = slot;
            }
        }
    }
    clusters[start] = count;
}
