// The plan's items, as `scene/plan.rs` numbers them, for the kernels that cull.

const BLOCK = 256u;

struct Run {
    centre: vec3f,
    first_item: u32,
    extents: vec3f,
    first_member: u32,
    batch: u32,
    material: u32,
    flags: u32,
    layers: u32,
    group: u32,
    // Its ladder plus one, or 0.
    ladder: u32,
    level: u32,
}
const CAN_OCCLUDE = 1u;
const THIN = 2u;
const NEVER_HIDDEN = 4u;
const UNBOUNDED = 8u;
const CASTS = 16u;
const LIVELY = 32u;

struct Batch {
    index_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_item: u32,
    end_item: u32,
    // Where its indices start for a pass that draws only depth.
    first_depth_index: u32,
}

@group(0) @binding(1) var<storage> transforms: array<Transform>;
@group(0) @binding(2) var<storage> members: array<u32>;
@group(0) @binding(3) var<storage> runs: array<Run>;
@group(0) @binding(4) var<storage> batches: array<Batch>;

fn run_of(item: u32, count: u32) -> Run {
    var low = 0u;
    var high = count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if runs[middle].first_item <= item {
            low = middle;
        } else {
            high = middle;
        }
    }
    return runs[low];
}
