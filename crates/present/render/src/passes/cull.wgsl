// `mark` sets a bit for each item that survives, `scan` sums the bits, and `gather` lists the survivors.

override VARIANT: u32;
const OCCLUDERS = 0u;
const UNOCCLUDED = 1u;

// An item narrower than this many pixels hides too little to be worth drawing twice.
const OCCLUDER_PIXELS = 12.0;
// So does one whose box has fewer than this for each of its triangles.
const PIXELS_PER_TRIANGLE = 3.0;
// The most texels of the pyramid, along each side, that one item is tested against.
const TEST_TEXELS = 8u;

struct Block {
    // A bit for each item: eight words for those that are visible, then eight for the occluders.
    bits: array<u32, 16>,
    // How many items of this block survive; after `scan`, how many of all earlier blocks do.
    sum: u32,
}

@group(0) @binding(5) var<storage, read_write> blocks: array<Block>;
@group(0) @binding(6) var<storage, read_write> list: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> records: array<array<u32, 5>>;
@group(0) @binding(8) var pyramid: texture_2d<f32>;
@group(0) @binding(9) var<storage> levels: array<u32>;

var<workgroup> votes: array<atomic<u32>, 8>;
var<workgroup> sums: array<u32, BLOCK>;

fn first_word() -> u32 {
    return select(0u, 8u, VARIANT == OCCLUDERS);
}

fn is_marked(item: u32, first: u32) -> bool {
    return ((blocks[item / BLOCK].bits[first + item % BLOCK / 32u] >> (item % 32u)) & 1u) != 0u;
}

// A box's reach on the screen.
struct Footprint {
    low: vec2f,
    high: vec2f,
    // The depth of its nearest corner: 1 or more if it reaches the near plane, and then the rest means nothing.
    depth: f32,
}

fn footprint(centre: vec3f, axes: mat3x3f) -> Footprint {
    let middle = view.clip_from_eye * vec4f(centre, 1.0);
    let edges = mat3x4f(view.clip_from_eye[0], view.clip_from_eye[1], view.clip_from_eye[2]) * axes;
    var low = vec3f(1e30);
    var high = vec3f(-1e30);
    for (var corner = 0u; corner < 8u; corner++) {
        let clip = middle + edges * (vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0);
        let point = select(vec3f(1.0), clip.xyz / clip.w, clip.z < clip.w && clip.w > 0.0);
        low = min(low, point);
        high = max(high, point);
    }
    let half = view.size * 0.5;
    return Footprint(vec2f(low.x, -high.y) * half + half, vec2f(high.x, -low.y) * half + half, high.z);
}

// Whether every pixel that the box could touch has something nearer. Margins cover the rasteriser's rounding.
fn is_hidden(box: Footprint, margin: f32) -> bool {
    let low = max(ceil(box.low - 0.5 - margin), vec2f(0.0));
    let high = min(floor(box.high - 0.5 + margin), view.size - 1.0);
    if any(low > high) {
        return true;
    }
    // A texel of level 0 covers two pixels each way.
    let span = u32(max(high.x - low.x, high.y - low.y)) / (TEST_TEXELS - 1u);
    let level = min(firstLeadingBit(span | 1u), textureNumLevels(pyramid) - 1u);
    let first = vec2u(low) >> vec2u(level + 1u);
    let last = vec2u(high) >> vec2u(level + 1u);
    let nearest = box.depth * 1.0001 + view.depth_step;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            if textureLoad(pyramid, vec2u(x, y), i32(level)).x <= nearest {
                return false;
            }
        }
    }
    return true;
}

fn survives(item: u32) -> bool {
    if item >= view.items || (VARIANT == OCCLUDERS && !is_marked(item, 0u)) {
        return false;
    }
    let run = run_of(item, view.runs);
    let member = members[run.first_member + item - run.first_item];
    if member == 0u || (run.layers & view.layers) == 0u || (VARIANT == OCCLUDERS && (run.flags & CAN_OCCLUDE) == 0u) {
        return false;
    }
    // #if LevelOfDetail
    if run.ladder != 0u && levels[member - 1u] != run.level {
        return false;
    }
    // #end
    if (run.flags & UNBOUNDED) != 0u {
        return true;
    }
    let placed = eye_from_model(transforms[member - 1u]);
    let centre = placed * vec4f(run.centre, 1.0);
    let axes = mat3x3f(placed[0] * run.extents.x, placed[1] * run.extents.y, placed[2] * run.extents.z);
    for (var side = 0u; side < 6u; side++) {
        let plane = view.planes[side];
        if !(dot(plane.xyz, centre) + plane.w + dot(abs(plane.xyz * axes), vec3f(1.0)) >= 0.0) {
            return false;
        }
    }
    if VARIANT > UNOCCLUDED || (run.flags & NEVER_HIDDEN) != 0u {
        return true;
    }
    let box = footprint(centre, axes);
    if box.depth >= 1.0 {
        return true;
    }
    if VARIANT == OCCLUDERS {
        let size = box.high - box.low;
        let triangles = f32(batches[run.batch].index_count / 3u);
        return all(size >= vec2f(OCCLUDER_PIXELS)) && size.x * size.y >= triangles * PIXELS_PER_TRIANGLE;
    }
    return !is_hidden(box, select(0.125, 1.5, (run.flags & THIN) != 0u));
}

@compute @workgroup_size(BLOCK)
fn mark(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
    if survives(block.x * BLOCK + lane) {
        atomicOr(&votes[lane / 32u], 1u << (lane % 32u));
    }
    workgroupBarrier();
    if lane == 0u {
        var sum = 0u;
        for (var word = 0u; word < 8u; word++) {
            let bits = atomicLoad(&votes[word]);
            blocks[block.x].bits[first_word() + word] = bits;
            sum += countOneBits(bits);
        }
        blocks[block.x].sum = sum;
    }
}

@compute @workgroup_size(BLOCK)
fn scan(@builtin(local_invocation_index) lane: u32) {
    // One block more than the items fill, so that the end of the last batch has a rank too.
    let count = (view.items + BLOCK - 1u) / BLOCK + 1u;
    let share = (count + BLOCK - 1u) / BLOCK;
    let end = min((lane + 1u) * share, count);
    var sum = 0u;
    for (var block = lane * share; block < end; block++) {
        sum += blocks[block].sum;
    }
    sums[lane] = sum;
    workgroupBarrier();
    var before = 0u;
    for (var other = 0u; other < lane; other++) {
        before += sums[other];
    }
    for (var block = lane * share; block < end; block++) {
        let own = blocks[block].sum;
        blocks[block].sum = before;
        before += own;
    }
}

// How many earlier items survive.
fn rank(item: u32) -> u32 {
    let block = item / BLOCK;
    let last = first_word() + item % BLOCK / 32u;
    var sum = blocks[block].sum + countOneBits(blocks[block].bits[last] & ((1u << (item % 32u)) - 1u));
    for (var word = first_word(); word < last; word++) {
        sum += countOneBits(blocks[block].bits[word]);
    }
    return sum;
}

@compute @workgroup_size(BLOCK)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    // A batch has at least one item, so there are threads enough.
    if id.x < view.batches {
        let batch = batches[id.x];
        let count = rank(batch.end_item) - rank(batch.first_item);
        let first = select(batch.first_index, batch.first_depth_index, VARIANT == OCCLUDERS);
        records[id.x] = array(batch.index_count, count, first, batch.base_vertex, 0u);
    }
    let item = id.x;
    if is_marked(item, first_word()) {
        let run = run_of(item, view.runs);
        let first = batches[run.batch].first_item;
        let slot = members[run.first_member + item - run.first_item] - 1u;
        list[first + rank(item) - rank(first)] = vec2u(slot, run.material);
    }
}
