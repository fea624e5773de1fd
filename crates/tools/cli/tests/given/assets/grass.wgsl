@compute @workgroup_size(64)
fn sway() {}

@vertex
fn vertex() -> @builtin(position) vec4f { return vec4f(feature::wind, 0.0, 1.0); }

@fragment
fn fragment() -> @location(0) vec4f { return vec4f(1.0); }
