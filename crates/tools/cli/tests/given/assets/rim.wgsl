fn fragment(in: oriel::Fragment) -> vec4f { return vec4f(1.0); }
