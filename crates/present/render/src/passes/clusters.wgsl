@group(0) @binding(1) var<storage> point_lights: array<PointLight>;
@group(0) @binding(2) var<storage, read_write> clusters: array<u32>;

// Writes a cell's count and slots. A count past the cell's room means: after the last slot listed, every slot in turn.
@compute @workgroup_size(4, 4, 4)
fn assign(@builtin(global_invocation_id) cell: vec3u) {
    if any(cell >= view.grid) {
        return;
    }
    // The cell's bounds, as right, up and ahead of the eye.
    let near = slice_start(cell.z);
    let far = select(slice_start(cell.z + 1u), view.far, cell.z == view.grid.z - 1u);
    let top_left = lens_offset(vec2f(cell.xy << vec2u(view.tile_shift)));
    let bottom_right = lens_offset(vec2f((cell.xy + 1u) << vec2u(view.tile_shift)));
    let sides = vec4f(top_left.x, bottom_right.y, bottom_right.x, top_left.y);
    let front = sides * mix(1.0, near, view.perspective);
    let rear = sides * mix(1.0, far, view.perspective);
    let low = vec3f(min(front.xy, rear.xy), near);
    let high = vec3f(max(front.zw, rear.zw), far);

    let start = cluster_start(cell);
    var count = 0u;
    var last = 0u;
    for (var slot = 0u; slot < view.point_lights; slot++) {
        let light = point_lights[slot];
        let centre = (light.position - view.eye) * mat3x3f(view.right, view.up, -view.back);
        let gap = centre - clamp(centre, low, high);
        if dot(gap, gap) < light.range * light.range {
            if count < view.cluster_stride - 1u {
                count++;
                clusters[start + count] = slot;
            } else {
                count += slot - last;
            }
            last = slot;
        }
    }
    clusters[start] = count;
}
