// What every texture parameter has. `parameters.rs` fills in `$`, its name, and the words in capitals.
@group(2) @binding(SAMPLER) var $_sampler: sampler;
fn $_map() -> Map { return map_at(current_ids.z + ROW); }
fn $_strength() -> f32 { return $_map().how.y; }
fn $_present() -> bool { return $_map().how.x >= 0.0; }
