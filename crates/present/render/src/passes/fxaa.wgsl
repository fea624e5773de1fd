// Coverage counts too, so that a dark edge against a clear background is found.
fn luma_at(pixel: vec2f) -> f32 {
    let color = source_at(pixel / view.size);
    return luminance(color.rgb) + 0.25 * (color.a - 1.0);
}

// How far an edge goes on from `start`, and by how much its luma differs from `level` there.
fn edge_end(start: vec2f, along: vec2f, level: f32, enough: f32) -> vec2f {
    var end = vec2f();
    for (var nth = 0.0; nth < 10.0 && abs(end.y) < enough; nth += 1.0) {
        end.x += max(1.0, nth - 3.0);
        end.y = luma_at(start + along * end.x) - level;
    }
    return end;
}

@fragment
fn fxaa(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let pixel = place.xy;
    let own = luma_at(pixel);
    // Left and up, then right and down.
    let before = vec2f(luma_at(pixel - vec2f(1.0, 0.0)), luma_at(pixel - vec2f(0.0, 1.0)));
    let after = vec2f(luma_at(pixel + vec2f(1.0, 0.0)), luma_at(pixel + vec2f(0.0, 1.0)));
    let highest = max(max(own, max(before.x, before.y)), max(after.x, after.y));
    let range = highest - min(min(own, min(before.x, before.y)), min(after.x, after.y));
    if range < max(0.03, highest * 0.125) {
        return textureLoad(source, vec2u(pixel), 0);
    }
    let top = vec2f(luma_at(pixel - 1.0), luma_at(pixel + vec2f(1.0, -1.0)));
    let bottom = vec2f(luma_at(pixel + vec2f(-1.0, 1.0)), luma_at(pixel + 1.0));
    let bend = 2.0 * abs(before + after - 2.0 * own)
        + abs(vec2f(top.x + top.y, top.x + bottom.x) - 2.0 * before.yx)
        + abs(vec2f(bottom.x + bottom.y, top.y + bottom.y) - 2.0 * after.yx);
    var across = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), bend.y >= bend.x);
    let along = across.yx;
    let steps = vec2f(dot(before, across), dot(after, across)) - own;
    let is_before = abs(steps.x) >= abs(steps.y);
    let rise = select(steps.y, steps.x, is_before);
    across = select(across, -across, is_before);

    let back = edge_end(pixel + across * 0.5, -along, own + rise * 0.5, abs(rise) * 0.25);
    let ahead = edge_end(pixel + across * 0.5, along, own + rise * 0.5, abs(rise) * 0.25);
    let end = select(ahead, back, back.x < ahead.x);
    // Only a pixel on the side that the edge leans into at its nearer end is blended.
    let lean = select(0.0, 0.5 - end.x / (back.x + ahead.x), end.y * rise > 0.0);
    let around = (2.0 * dot(before + after, vec2f(1.0)) + dot(top + bottom, vec2f(1.0))) / 12.0;
    let speck = smoothstep(0.0, 1.0, abs(around - own) / range);
    return source_at((pixel + across * max(lean, speck * speck * 0.6)) / view.size);
}
