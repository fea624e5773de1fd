fn fragment(in: oriel::Fragment) -> vec4f {
    return vec4f(material::around::sample(reflect(-in.to_eye, in.normal)).rgb * 0.9, 1.0);
}
