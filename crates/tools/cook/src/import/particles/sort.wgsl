// Batcher's bitonic sort, from back to front. Ties go by slot, so the order is the same on every GPU.

// A key and a slot. Slots past the capacity come last.
var<storage, read_write> order: array<vec2u, SORTED_LENGTH>;
var<workgroup> run: array<vec2u, 512>;

fn keyed(slot: u32) -> vec2u {
    let kept = stored[min(slot, CAPACITY - 1u)];
    let bits = bitcast<u32>(oriel::distance_ahead(in_world(kept.position)));
    // The bits of a float, in falling order.
    let key = select(bits ^ 0x7fffffffu, bits, bits >= 0x80000000u);
    return vec2u(select(0xffffffffu, key, slot < CAPACITY && kept.left > 0.0), slot);
}

fn comes_after(one: vec2u, other: vec2u) -> bool {
    return one.x > other.x || (one.x == other.x && one.y > other.y);
}

// The lower of the two places, a gap apart, that a thread compares.
fn lower_of(thread: u32, gap: u32) -> u32 {
    return thread + (thread & ~(gap - 1u));
}

// Round 0 sorts each workgroup's 512. Each later one compares across one gap that is wider than that, or across all
// that are not.
@compute @workgroup_size(256)
fn sort(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    var span = 512u;
    var gap = 256u;
    for (var done = 0u; done < oriel::this_round(); done++) {
        span = select(span, span * 2u, gap == 256u);
        gap = select(gap, span, gap == 256u) / 2u;
    }
    if gap > 256u {
        let low = lower_of(group.x * 256u + thread, gap);
        let one = order[low];
        let other = order[low + gap];
        if comes_after(one, other) == ((low & span) == 0u) {
            order[low] = other;
            order[low + gap] = one;
        }
        return;
    }
    let first = group.x * 512u;
    for (var place = thread; place < 512u; place += 256u) {
        if span == 512u {
            run[place] = keyed(first + place);
        } else {
            run[place] = order[first + place];
        }
    }
    for (var merged = select(span, 2u, span == 512u); merged <= span; merged *= 2u) {
        for (var apart = min(merged / 2u, 256u); apart > 0u; apart /= 2u) {
            workgroupBarrier();
            let low = lower_of(thread, apart);
            let one = run[low];
            let other = run[low + apart];
            if comes_after(one, other) == (((first + low) & merged) == 0u) {
                run[low] = other;
                run[low + apart] = one;
            }
        }
    }
    workgroupBarrier();
    order[first + thread] = run[thread];
    order[first + thread + 256u] = run[thread + 256u];
}

