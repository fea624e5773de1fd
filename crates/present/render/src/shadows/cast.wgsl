// Lists the casters of one kind that are in a shadow map, and draws the plain ones. Depth comes out the same in any
// order, so an atomic counter places them.

// For levels of detail, a map counts as a picture this many texels high. A generated level is then within a texel.
const LEVEL_TEXELS = 512.0;

struct Counts {
    items: u32,
    runs: u32,
    batches: u32,
    // Only what is in these layers casts.
    layers: u32,
    lod_bias: f32,
}

// Which casters one layer of a map holds.
struct Wanted {
    // Its region, as in `receivers.rs`.
    planes: array<vec4f, 28>,
    plane_count: u32,
    // 0 for the casters that are still, 1 for those that move.
    kind: u32,
}

@group(0) @binding(0) var<uniform> counts: Counts;
@group(0) @binding(5) var<storage> restless: array<u32>;
@group(0) @binding(6) var<storage, read_write> list: array<vec2u>;
// Five words for each batch, the second of which counts its instances.
@group(0) @binding(7) var<storage, read_write> records: array<atomic<u32>>;
@group(0) @binding(8) var<uniform> map: ShadowMap;
@group(0) @binding(9) var<uniform> wanted: Wanted;
// #if LevelOfDetail
@group(0) @binding(10) var<storage> ladders: array<Ladder>;
// #end

@compute @workgroup_size(BLOCK)
fn reset(@builtin(global_invocation_id) id: vec3u) {
    if id.x < counts.batches {
        let batch = batches[id.x];
        atomicStore(&records[id.x * 5u], batch.index_count);
        atomicStore(&records[id.x * 5u + 1u], 0u);
        atomicStore(&records[id.x * 5u + 2u], batch.first_depth_index);
        atomicStore(&records[id.x * 5u + 3u], batch.base_vertex);
    }
}

fn map_from_model(t: Transform, origin: vec3f) -> mat4x3f {
    return mat4x3f(t.a.xyz, vec3f(t.a.w, t.b.xy), vec3f(t.b.zw, t.c.x), t.c.yzw - origin);
}

fn is_wanted(run: Run, slot: u32) -> bool {
    let placed = map_from_model(transforms[slot], map.origin);
    // #if LevelOfDetail
    // It owes nothing to a view, so a map can be kept while the camera moves.
    if run.ladder != 0u {
        let ladder = ladders[run.ladder - 1u];
        let texel = map.texel * select(1.0, length(placed * vec4f(ladder.centre, 1.0)), map.near > 0.0);
        if level_of(ladder, placed, texel * (LEVEL_TEXELS / 2.0) * counts.lod_bias, 0.0, 0u) != run.level {
            return false;
        }
    }
    // #end
    if (run.flags & UNBOUNDED) != 0u {
        return true;
    }
    let axes = mat3x3f(map.right, map.up, map.back);
    let centre = placed * vec4f(run.centre, 1.0) * axes;
    let half = mat3x3f(abs(placed[0] * axes), abs(placed[1] * axes), abs(placed[2] * axes)) * run.extents;
    let width = select(1.0, half.z - centre.z, map.near > 0.0);
    var is_inside = all(abs(centre.xy) - half.xy <= vec2f(width)) && centre.z + half.z >= -map.reach;
    for (var nth = 0u; is_inside && nth < wanted.plane_count; nth++) {
        let normal = wanted.planes[nth].xyz / vec3f(1.0, 1.0, map.reach);
        is_inside = dot(centre, normal) - dot(half, abs(normal)) <= wanted.planes[nth].w;
    }
    return is_inside;
}

@compute @workgroup_size(BLOCK)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= counts.items {
        return;
    }
    let run = run_of(id.x, counts.runs);
    let member = members[run.first_member + id.x - run.first_item];
    if member == 0u || (run.flags & CASTS) == 0u || (run.layers & counts.layers) == 0u {
        return;
    }
    let slot = member - 1u;
    let has_moved = slot / 32u < arrayLength(&restless) && ((restless[slot / 32u] >> (slot % 32u)) & 1u) != 0u;
    if u32(has_moved || (run.flags & LIVELY) != 0u) == wanted.kind && is_wanted(run, slot) {
        list[batches[run.batch].first_item + atomicAdd(&records[run.batch * 5u + 1u], 1u)] = vec2u(slot, run.material);
    }
}

// A plain caster's draw binds its map in place of the counts.
@group(0) @binding(0) var<uniform> drawn_into: ShadowMap;

@vertex
fn plain_caster(@location(0) instance: vec2u, @location(1) position: vec3f) -> @builtin(position) vec4f {
    return shadow_clip(drawn_into, map_from_model(transforms[instance.x], drawn_into.origin) * vec4f(position, 1.0));
}
