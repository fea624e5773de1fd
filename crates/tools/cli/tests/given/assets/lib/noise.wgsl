fn waves(at: vec2f) -> f32 { return sin(at.x); }
