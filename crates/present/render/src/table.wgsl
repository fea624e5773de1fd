// Copies changed rows to their places in a table.

struct Changes {
    count: u32,
    // The words in a row.
    width: u32,
    // Each row's index, and then the rows.
    words: array<u32>,
}

@group(0) @binding(0) var<storage> changes: Changes;
@group(0) @binding(1) var<storage, read_write> table: array<u32>;

@compute @workgroup_size(256)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= changes.count {
        return;
    }
    let source = changes.count + id.x * changes.width;
    let row = changes.words[id.x] * changes.width;
    for (var word = 0u; word < changes.width; word++) {
        table[row + word] = changes.words[source + word];
    }
}
