// Moves a vertex by its instance's morph weights and then its joints, in the mesh's own space. `poses.rs` and
// `shape.rs` say what the rows hold. An instance with no pose is drawn as its mesh was made. It needs only `values`.

struct Posed {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
}

// With `last`, as it was in the last frame. Directions do not keep their lengths.
fn in_pose(slot: u32, vertex: u32, rest: Posed, last: bool) -> Posed {
    var out = rest;
    // #if SkinnedMesh MorphWeights skin
    let directory = vec4u(values[0]);
    if slot / 4u >= directory.y {
        return out;
    }
    let head = u32(values[directory.x + slot / 4u][slot % 4u]);
    if head == 0u {
        return out;
    }
    // Its shape, its rows now and before, and how many joints those start with.
    let pose = vec4u(values[head]);
    let rows = select(pose.y, pose.z, last);
    // A shape's second row has its count of vertices, and how far on that of the next level of detail is.
    var start = pose.x;
    for (var level = 0u; vertex - u32(values[start].x) >= u32(values[start + 1u].x); level++) {
        if level == 8u {
            return out;
        }
        start += u32(values[start + 1u].y);
    }
    // The first vertex, the rows of a record, the sets of joints in it, and the rows of a morph's offsets.
    let shape = vec4u(values[start]);
    let record = start + 2u + (vertex - shape.x) * shape.y;

    if shape.y > shape.z * 2u {
        let span = vec2u(values[record + shape.z * 2u].xy) + start;
        for (var row = span.x; row < span.y; row += shape.w) {
            let offset = values[row];
            let weight = values[rows + pose.w * 3u + u32(offset.w) / 4u][u32(offset.w) % 4u];
            out.position += offset.xyz * weight;
            if shape.w > 1u {
                out.normal += values[row + 1u].xyz * weight;
            }
            if shape.w > 2u {
                out.tangent += vec4f(values[row + 2u].xyz * weight, 0.0);
            }
        }
    }

    var blend = mat3x4f();
    var total = 0.0;
    for (var four = 0u; four < shape.z && pose.w > 0u; four++) {
        let joints = vec4u(values[record + four * 2u]);
        let weights = values[record + four * 2u + 1u];
        for (var at = 0u; at < 4u; at++) {
            if weights[at] > 0.0 {
                let row = rows + joints[at] * 3u;
                blend += mat3x4f(values[row], values[row + 1u], values[row + 2u]) * weights[at];
                total += weights[at];
            }
        }
    }
    if total > 0.0 {
        let m = transpose(blend);
        let side = select(1.0, -1.0, dot(cross(m[0], m[1]), m[2]) < 0.0);
        out.position = m * vec4f(out.position, 1.0);
        out.normal = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * out.normal * side;
        out.tangent = vec4f(m * vec4f(out.tangent.xyz, 0.0), out.tangent.w * side);
    }
    // #end
    return out;
}

fn place_in_pose(slot: u32, vertex: u32, position: vec3f, last: bool) -> vec4f {
    return vec4f(in_pose(slot, vertex, Posed(position, vec3f(), vec4f()), last).position, 1.0);
}
